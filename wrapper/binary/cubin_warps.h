/* What a cubin says about the scheduling of its warps, and the edits of that. */
#ifndef NVCC_SAFE_CUBIN_WARPS_H
#define NVCC_SAFE_CUBIN_WARPS_H

#include "wrapper/base/words.h"

/*
 * Relocatable code from Pascal's PTX still has its YIELD instructions, each with a relocation that
 * turns it into a NOP. nvlink applies those only if no input at all is modern. This applies them
 * now, so that the unit keeps its scheduling whatever it is linked with. Returns whether there were
 * any.
 */
bool cubin_remove_yields(struct text *cubin);
/*
 * Does the same for every YIELD of the named functions. In machine code, that is the only
 * difference between the two kinds of scheduling.
 */
bool cubin_remove_yields_of(struct text *cubin, const struct words *functions);

/*
 * A cubin records the virtual architecture of its PTX, and CUB picks its kernels by it, in other
 * units too: a device link keeps the lowest of its inputs, and a host link one copy of the kernel
 * that CUB asks. This puts the true one back, and keeps Pascal's in a spare byte for `check`.
 * Returns false if the cubin does not say Pascal in a place that we know.
 */
bool cubin_restore_virtual_arch(struct text *cubin, int arch);

/* Whether the machine code has the instruction with which a warp's lanes take turns. */
bool cubin_yields(const struct text *cubin);

#endif
