# The tests of docs/teams.md that are too slow for `make check`: a real memory limit, and Bazel.

check-teams: all
	@JOBS=1 $(RUN_TESTS) $(wildcard tests/teams/*.sh)

.PHONY: check-teams
