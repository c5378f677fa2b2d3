# The version, and the commit that is built. In a tarball, `make dist` or `git archive` has written
# the commit to .commit. A tarball may be unpacked inside another checkout, so only ./.git counts.

VERSION := $(shell sed -n 's/^\#define NVCC_SAFE_VERSION "\(.*\)"/\1/p' wrapper/config/install.h)
# Where git refuses to read the checkout, as it may for root, the commit of the last build stays.
COMMIT := $(shell { grep -x '[0-9a-f]\{7,\}' .commit || git --git-dir=.git rev-parse -q --verify HEAD || \
	cat $(BUILD)/commit || echo unknown; } 2>/dev/null | cut -c 1-12)

ifneq ($(COMMIT),$(shell cat $(BUILD)/commit 2>/dev/null))
.PHONY: $(BUILD)/commit
endif

$(BUILD)/commit:
	@mkdir -p $(@D)
	@echo $(COMMIT) >$@

COMMIT_OBJECTS = $(addsuffix /objects/wrapper/config/install.o,$(BUILD) $(BUILD)/windows)
$(COMMIT_OBJECTS): $(BUILD)/commit
$(COMMIT_OBJECTS): PROJECT_FLAGS += -DNVCC_SAFE_COMMIT='"$(COMMIT)"'
$(COMMIT_OBJECTS): WINDOWS_FLAGS += -DNVCC_SAFE_COMMIT='"$(COMMIT)"'
