/*
 * What decides a compile's result besides its command and its sources. Each function adds one part
 * of that to a hash, for the key of something that is remembered.
 */
#ifndef NVCC_SAFE_INFLUENCES_H
#define NVCC_SAFE_INFLUENCES_H

#include "wrapper/call/call.h"

/* The contents of the files from which a stage reads more options. */
uint64_t influences_of_files(uint64_t hash, const struct call *call, const struct command *command);
/* The variables from which nvcc and the host compiler take more options. */
uint64_t influences_of_variables(uint64_t hash);
/* This machine's nvcc and host compiler. If either is a script, every variable counts. */
uint64_t influences_of_tools(uint64_t hash, const struct call *call, const struct unit *unit);
/* The settings and rule files that decide which repairs are made. */
uint64_t influences_of_settings(uint64_t hash, const struct settings *settings);

/* The folders that are searched for headers, those of -iquote and of options files included. */
struct words influences_include_path(const struct call *call);
/* The headers that -include and -imacros name, also for the host compiler alone. */
struct words influences_forced_headers(const struct call *call);

#endif
