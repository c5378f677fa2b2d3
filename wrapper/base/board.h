/*
 * A small file that this user's compiles on this machine read and rewrite, one at a time. It lies
 * beside the gate. One implementation per platform.
 */
#ifndef NVCC_SAFE_BOARD_H
#define NVCC_SAFE_BOARD_H

#include "wrapper/base/text.h"

/* Locks it and reads it into an empty text. False, after a short wait at most, if it cannot be
 * used. */
bool board_take(struct text *content);
/* Replaces its bytes, and unlocks it. Zeros may follow them. */
void board_put_back(const void *data, size_t size);

#endif
