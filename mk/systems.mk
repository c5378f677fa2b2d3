# Slow checks of other systems, with tools that they install. See docs/systems.md.

check-systems: all
	@BUILD=$(BUILD) MAKEFLAGS= nice tests/systems/matrix

check-reports: all
	@$(RUN_TESTS) $(filter-out %/lib.sh,$(wildcard tests/reports/*.sh))

.PHONY: check-systems check-reports
