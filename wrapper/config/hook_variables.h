/* What the hook shares with us and the shim. It is private, and may change between versions. */
#ifndef NVCC_SAFE_HOOK_VARIABLES_H
#define NVCC_SAFE_HOOK_VARIABLES_H

#define SHIM_VARIABLE "NVCC_SAFE_STAGE_SHIM"
#define JOURNAL_VARIABLE "NVCC_SAFE_STAGE_JOURNAL"
#define PRELOAD_VARIABLE "NVCC_SAFE_STAGE_PRELOAD"
#define PROGRAM_VARIABLE "NVCC_SAFE_STAGE_PROGRAM"
/* On Windows: the user's own COMSPEC, and the stage's program. */
#define SHELL_VARIABLE "NVCC_SAFE_STAGE_SHELL"
#define TOOL_VARIABLE "NVCC_SAFE_STAGE_TOOL"

/* Set for all that `run` starts, to the program that their compilers are turned to. */
#define REDIRECT_WRAPPER_VARIABLE "NVCC_SAFE_RUN_WRAPPER"

/* Before the number of a signal, it makes the shim end by that signal. */
#define END_BY_ARGUMENT "--end-by"

#endif
