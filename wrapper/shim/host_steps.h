/* The edits of what a host compiler or a linker reads. */
#ifndef NVCC_SAFE_HOST_STEPS_H
#define NVCC_SAFE_HOST_STEPS_H

#include "wrapper/base/process.h"
#include "wrapper/shim/shim_options.h"

/*
 * As process_run(), with the edits that the options ask for. `process` is a stage of nvcc, or a
 * call of gcc or clang. An edit that cannot be made is left out, so the original error remains.
 */
struct process_end host_steps_run(const struct shim_options *options, const struct process *process,
                                  struct output *output);

/* Whether any of these rules has cause to read the C or C++ source, once it is preprocessed. */
bool host_edits_read(const struct words *rules, const char *source);

/* -MD takes its defaults from the output's name. This adds them to a step that has another. */
void host_name_dependencies(struct words *step, const struct words *argv, const char *output);

#endif
