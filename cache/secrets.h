/* Keeps what looks like a password or a key out of the files that are made to be passed on. */
#ifndef NVCC_SAFE_SECRETS_H
#define NVCC_SAFE_SECRETS_H

#include "cache/record.h"

/* Whether some NAME=VALUE in the text looks like a secret, by its name or by its value. */
bool secrets_appear_in(const char *text);

/* Puts *** for each such value in the call's commands, and wherever its messages repeat one. */
void secrets_mask(struct record *record);

/* Masks in the call's messages the values in these words, which the record itself does not hold. */
void secrets_mask_repeats(struct record *record, const struct words *words);

#endif
