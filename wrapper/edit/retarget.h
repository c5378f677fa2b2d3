/* The two ways in which PTX is made to ask for Pascal's warp scheduling. */
#ifndef NVCC_SAFE_RETARGET_H
#define NVCC_SAFE_RETARGET_H

#include "wrapper/base/words.h"
#include "wrapper/edit/result.h"
#include "wrapper/ptx/ptx.h"

/*
 * Makes it PTX for Pascal, which ptxas and the driver compile with Pascal's scheduling for any
 * later GPU. Newer instructions that have an exact older form get that form; ptxas refuses the
 * others.
 */
void ptx_retarget_to_pascal(const struct ptx_module *module, struct replacements *replacements);
/* The architecture that the above took the text away from, or 0. */
int ptx_retargeted_from(const struct text *text);

/* Marks one function, whose machine code is to lose its YIELD instructions after ptxas. */
void ptx_single_out(const struct ptx_function *function, struct replacements *replacements);
/* The names of those. */
struct words ptx_singled_out(const struct text *text);

#endif
