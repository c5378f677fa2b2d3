/* The line around a place in a text that starts at `first` and ends with a NUL. */
#ifndef NVCC_SAFE_LINES_H
#define NVCC_SAFE_LINES_H

#include "wrapper/syntax/slice.h"

const char *line_start(const char *first, const char *at);
/* At the line's end, before any carriage return. */
const char *line_end(const char *at);
/* After the line's newline, or at the end of the text. */
const char *line_after(const char *at);
/* The blanks that its line starts with. */
struct slice line_indent(const char *first, const char *at);
bool line_starts_with(const char *first, const char *at);

#endif
