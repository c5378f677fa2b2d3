/* What the two edits of the guard share. The text that they paste is in the pack `guard`. */
#ifndef NVCC_SAFE_GUARD_H
#define NVCC_SAFE_GUARD_H

#include "wrapper/edit/repairs/repairs.h"

#define GUARD_NOTE "made the program report failed launches and ignored CUDA errors"

/* The text of one of the pack's headers, or NULL if it cannot be read. */
const char *guard_header(const struct edit_subject *subject, const char *name);
/* The part that prints, or NULL. If the subject is preprocessed later, it may be pasted twice. */
const char *guard_report(const struct edit_subject *subject, enum edit_input input);
/* The text on lines of its own, under the guard's file name, and with no warnings. */
const char *guard_quietly(const struct edit_subject *subject, const char *text);
/* The line marker of the subject's compiler. */
const char *guard_line_marker(const struct edit_subject *subject, size_t line, const char *file);
/* As a C string literal. */
const char *guard_literal(const char *text);

#endif
