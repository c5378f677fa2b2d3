/* The guard's part in each stage: twins after ptxas and before fatbinary, and then the host code.
 */
#ifndef NVCC_SAFE_GUARDING_H
#define NVCC_SAFE_GUARDING_H

#include "wrapper/shim/editing.h"

/*
 * Assembles the PTX again, with twins, if a kernel has too many registers for a full block. If that
 * fails the cubin stays as it is, and the guard reports the launch that needed a twin.
 */
void guarding_add_twins(const struct editing *ptxas, const char *ptx_path, const char *cubin_path);
/* Adds the same twins to the PTX that is to be embedded. */
void guarding_embed_twins(const struct editing *fatbinary);
/* Edits what nvcc has generated for the host compiler. False if the stage has to fail. */
bool guarding_edit_host_code(struct editing *host);
/*
 * After the host compiler has failed: if it blames the guard, as when a macro of the project's has
 * one of its names, takes the guard out again. Returns whether it did.
 */
bool guarding_take_back(const struct editing *host, const struct output *output);

#endif
