/* What the two edits of the guard share. The text that they paste is in the pack `guard`. */
#ifndef NVCC_SAFE_GUARD_H
#define NVCC_SAFE_GUARD_H

#include "wrapper/edit/repairs/repairs.h"

/* Starts pasted text. The flag makes it a system header, which gets no warnings. */
#define GUARD_LINE_MARKER "\n# 1 \"" GUARD_FILE_NAME "\" 3\n"
/* A unit and its stub may each need report.h, and are compiled as one. */
#define GUARD_REPORT_ONCE "#ifndef NVCC_SAFE_REPORT\n#define NVCC_SAFE_REPORT\n%s#endif\n"
#define GUARD_NOTE "made the program report failed launches and ignored CUDA errors"

/* The text of one of the pack's headers, or NULL if it cannot be read. */
const char *guard_header(const struct edit_subject *subject, const char *name);
/* As a C string literal. */
const char *guard_literal(const char *text);

#endif
