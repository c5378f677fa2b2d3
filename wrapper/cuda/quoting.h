/* The layers of quoting that nvcc reads, each as measured against the real one. */
#ifndef NVCC_SAFE_QUOTING_H
#define NVCC_SAFE_QUOTING_H

#include "wrapper/base/words.h"

/*
 * nvcc.exe leaves backslashes to paths. One matters only inside quotes, where it keeps the next
 * quote from closing them, and stays. Returns what follows the closing quote, or NULL.
 */
const char *windows_quotes_end(const char *opening);
const char *without_utf8_mark(const char *content);

/* These return false where nvcc would stop at a stray quote. */

/* An options file: double quotes group and then vanish. On Linux a backslash protects anything. */
bool split_options_file(const char *content, struct words *words);
/* NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS: double quotes group, and stay. */
bool split_flags_variable(const char *value, struct words *words);

/* A response file as gcc reads it: backslashes, and single or double quotes. */
struct words split_response_file(const char *content);
/* The same, but on Windows as MSVC reads it. */
struct words split_native_response_file(const char *content);
/* An option's comma list, with the quotes and backslashes that protect commas taken off. */
struct words split_comma_list(const char *value);
/* The same for -D and -U, in whose lists a backslash protects on Windows too. */
struct words split_macro_list(const char *value);

/* Makes text one item of a comma list, other than of macros. On Windows it has no quote. */
const char *quote_list_item(const char *item);
/* Makes text one item of nvcc.exe's -Xcompiler, and one word to MSVC. */
const char *quote_for_msvc(const char *word);
/* Makes text one word of an options file, or returns NULL: no such word holds a bare quote. */
const char *quote_options_word(const char *word);

#endif
