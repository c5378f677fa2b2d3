# GNU make. build/ is laid out like an install, so the program runs from there.
# Targets other than building and installing are in mk/.

all:

config.mak:
	./configure
include config.mak

BUILD = build
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. $(LIBRARY_CFLAGS)
COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP

PLATFORM_SOURCES = $(addprefix wrapper/base/posix/,channel.c file.c foreground.c gate.c jobs.c lock.c machine.c private_view.c proc.c process.c system.c)
BASE_SOURCES = $(wildcard wrapper/base/*.c) $(PLATFORM_SOURCES)
ENTRY_POINTS = wrapper/main.c wrapper/shim/shim_main.c
PORTABLE_SOURCES = $(filter-out $(ENTRY_POINTS) wrapper/base/%,$(wildcard cache/*.c rules/*.c wrapper/*/*.c wrapper/edit/repairs/*.c))
SOURCES = $(BASE_SOURCES) $(PORTABLE_SOURCES) $(addprefix wrapper/base/posix/,library.c sharing.c $(EXPLAIN_SOURCE))
SHIM_SOURCES = $(BASE_SOURCES) wrapper/base/posix/explain_plain.c \
	$(wildcard $(addprefix wrapper/,cuda/*.c binary/*.c syntax/*.c ptx/*.c edit/*.c edit/repairs/*.c shim/*.c))

# The shim is linked statically, so it cannot have what loads a library.
SHIM_SOURCES := $(filter-out wrapper/binary/package.c wrapper/binary/scheduling.c,$(SHIM_SOURCES))

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

PROGRAM = $(BUILD)/bin/nvcc-safe
HELPER_FOLDER = $(BUILD)/lib/nvcc-safe
HELPERS = $(HELPER_FOLDER)/stage-shim $(HELPER_FOLDER)/stage-hook.so

PAGES = CHANGELOG.md $(wildcard docs/*.md docs/*.png)

include $(wildcard mk/*.mk)

all: $(PROGRAM) $(HELPERS) $(BUILD)/share/nvcc-safe

$(BUILD)/objects/%.o: %.c config.mak
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(PROGRAM): $(call objects,wrapper/main.c $(SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -ldl

$(HELPER_FOLDER)/stage-shim: $(call objects,$(SHIM_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(SHIM_LDFLAGS) -o $@ $^

$(HELPER_FOLDER)/stage-hook.so: $(wildcard wrapper/shim/preload/*) wrapper/config/hook_variables.h config.mak
	@mkdir -p $(@D)
	$(filter-out -MMD -MP,$(COMPILE)) -fPIC -fvisibility=hidden -shared \
		$(filter-out -static -pie,$(LDFLAGS)) -o $@ $(filter %.c,$^) -ldl

$(BUILD)/share/nvcc-safe:
	@mkdir -p $(@D)
	ln -sfn "$$(realpath --relative-to=$(@D) share)" $@

# FILE:PLACE, for what goes in folders that other programs read.
SHARED_FILES = share/man/nvcc-safe.1:man/man1/nvcc-safe.1 \
	share/man/nvcc-safe.conf.5:man/man5/nvcc-safe.conf.5 \
	share/completions/nvcc-safe.bash:bash-completion/completions/nvcc-safe \
	share/completions/_nvcc-safe:zsh/site-functions/_nvcc-safe \
	share/completions/nvcc-safe.fish:fish/vendor_completions.d/nvcc-safe.fish \
	$(foreach page,$(PAGES),$(page):doc/nvcc-safe/$(notdir $(page)))

# The folder reaches the shell as a variable, so any character may be in it.
install uninstall: export ROOT = $(DESTDIR)$(prefix)

install: all
	install -d "$$ROOT/bin" "$$ROOT/lib/nvcc-safe"
	install -m 755 $(PROGRAM) "$$ROOT/bin"
	install -m 755 $(filter-out %.so,$(HELPERS)) "$$ROOT/lib/nvcc-safe"
	install -m 644 $(filter %.so,$(HELPERS)) "$$ROOT/lib/nvcc-safe"
	rm -rf "$$ROOT/share/nvcc-safe"
	cd share && find . -type f ! -path './man/*' ! -path './completions/*' ! -name '*.pyc' | while read -r file; do \
		install -D -m 644 "$$file" "$$ROOT/share/nvcc-safe/$$file" || exit; done
	for pair in $(SHARED_FILES); do \
		install -D -m 644 "$${pair%:*}" "$$ROOT/share/$${pair#*:}" || exit; done

uninstall:
	rm -rf "$$ROOT/bin/nvcc-safe" "$$ROOT/lib/nvcc-safe" "$$ROOT/share/nvcc-safe" \
		"$$ROOT/share/doc/nvcc-safe"
	for pair in $(SHARED_FILES); do rm -f "$$ROOT/share/$${pair#*:}"; done

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -f config.mak config.log

.PHONY: all install uninstall clean distclean
.DELETE_ON_ERROR:

-include $(shell find $(BUILD) -name '*.d' -path '*objects*' 2>/dev/null)
