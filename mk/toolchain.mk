# The choice of a toolkit over all toolkits, GPUs and drivers, and whole installs.

check-toolchain: all
	@rm -f $(BUILD)/toolchain-table.txt
	@TABLE=$(abspath $(BUILD))/toolchain-table.txt $(RUN_TESTS) tests/toolchain/table.sh tests/toolchain/install.sh
	@sort -V $(BUILD)/toolchain-table.txt

.PHONY: check-toolchain
