# nvcc-safe for aarch64, tested under qemu. See docs/systems.md.

check-arm:
	@BUILD=$(BUILD) MAKEFLAGS= tests/arm/run

.PHONY: check-arm
