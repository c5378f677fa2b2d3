/* The driver's cuda.h has a struct whose member clockRate is named like one that the runtime lost.
 */
#ifndef NVCC_SAFE_DRIVER_PROPERTIES_H
#define NVCC_SAFE_DRIVER_PROPERTIES_H

#include "wrapper/syntax/source.h"

/* Whether the name is that member's declaration, in a unit that has no use for the struct. */
bool is_unused_driver_property(const struct source *source, const struct token *name);

#endif
