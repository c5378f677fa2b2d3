/* Reads the parts of mangled C++ names that we decide by. To show one, see base/demangle.h. */
#ifndef NVCC_SAFE_MANGLED_NAMES_H
#define NVCC_SAFE_MANGLED_NAMES_H

#include "wrapper/syntax/slice.h"

bool name_is_mangled(const char *symbol);
/* Without the unit's name, which nvcc puts in front of a static kernel of relocatable code. */
const char *mangled_without_unit(const char *symbol);
/*
 * One of the identifiers that the name starts with, counted from the outermost namespace on. It is
 * empty if there is none, or if something else, such as template arguments, comes before it.
 */
struct slice mangled_identifier(struct slice symbol, size_t number);
/* The kernel that nvcc's static stub of that name launches, or NULL for another symbol. */
const char *mangled_kernel_of_stub(const char *symbol);

#endif
