# The long runs of the standing checks. tests/cli/harm.sh and pairs.sh have the quick ones.

check-harm check-pairs: export NVCC_SAFE = $(abspath $(PROGRAM))
check-harm: all
	@tests/harm/errors-stand && tests/harm/valid-stays

check-pairs: all
	@tests/harm/pairs

.PHONY: check-harm check-pairs
