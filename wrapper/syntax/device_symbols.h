/* The variables and functions that a preprocessed unit declares for the device, at file scope. */
#ifndef NVCC_SAFE_DEVICE_SYMBOLS_H
#define NVCC_SAFE_DEVICE_SYMBOLS_H

#include "wrapper/syntax/tokens.h"

struct device_symbols TABLE(struct device_symbol);

struct device_symbols device_symbols_read(const struct tokens *code);
/* Whether `::name` means exactly one of them at that place in the text. */
bool device_symbols_have(struct device_symbols *symbols, struct slice name, const char *at);

#endif
