# The source tarball, and the packages that are built from it.

DIST = nvcc-safe-$(VERSION)
DIST_FILES = .ci .clang-format .clang-tidy .shellcheckrc CHANGELOG.md LICENSE Makefile README.md configure \
	cache docs mk packaging rules scripts share tests wrapper

dist:
	@mkdir -p $(BUILD)/dist
	echo $(COMMIT) >$(BUILD)/dist/.commit
	tar --exclude=__pycache__ --sort=name --owner=0 --group=0 --numeric-owner --mode=go-w --transform 's,^,$(DIST)/,S' \
		-czf $(BUILD)/$(DIST).tar.gz $(DIST_FILES) -C $(BUILD)/dist .commit

distcheck: dist
	rm -rf $(BUILD)/$(DIST)
	tar -xzf $(BUILD)/$(DIST).tar.gz -C $(BUILD)
	cd $(BUILD)/$(DIST) && MAKEFLAGS= scripts/test

deb: dist
	MAKEFLAGS= packaging/make-deb $(BUILD)/$(DIST).tar.gz $(VERSION)

wheel: dist
	MAKEFLAGS= packaging/wheel/make-wheel $(BUILD)/$(DIST).tar.gz $(VERSION)

conda: dist
	MAKEFLAGS= packaging/conda/make-package $(BUILD)/$(DIST).tar.gz $(VERSION)

packages: deb wheel conda windows

check-packages: packages windows-tests
	@$(RUN_TESTS) $(wildcard tests/packages/*.sh)

.PHONY: dist distcheck deb wheel conda packages check-packages
