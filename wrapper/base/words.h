/* Lists of strings: argument vectors and the like. The strings are shared, never copied. */
#ifndef NVCC_SAFE_WORDS_H
#define NVCC_SAFE_WORDS_H

#include "wrapper/base/text.h"

struct words LIST(const char *);

/* WORDS("a", "b") */
#define WORDS(...) words_of((const char *const[]){__VA_ARGS__, NULL})
#define WORDS_EACH(word, words) LIST_EACH (const char *const, word, words)

/* From an array that ends with NULL. */
struct words words_of(const char *const *strings);
/* A new list of the words from index `first` on. */
struct words words_from(const struct words *words, size_t first);
/* A new list of all the other words. */
struct words words_except(const struct words *words, const char *unwanted);
/* Splits at any of the separator characters, and leaves out empty pieces. */
struct words words_split(const char *string, const char *separators);

void words_add(struct words *words, const char *word);
/* Returns false if the word was there already. */
bool words_add_once(struct words *words, const char *word);
void words_extend(struct words *words, const struct words *more);
void words_sort(struct words *words);

bool words_contain(const struct words *words, const char *word);
bool words_equal(const struct words *a, const struct words *b);
const char *words_join(const struct words *words, const char *separator);

/* As the platform's shell would be given it. For people and for scripts that we write. */
const char *shell_quote(const char *word);
const char *words_quote(const struct words *words);

#endif
