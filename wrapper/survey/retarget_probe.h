/* NVIDIA does not document that PTX can be retargeted to Pascal, so each toolkit has to show it. */
#ifndef NVCC_SAFE_RETARGET_PROBE_H
#define NVCC_SAFE_RETARGET_PROBE_H

#include "wrapper/edit/facts.h"
#include "wrapper/toolchain/real_nvcc.h"

/* What is remembered of this toolkit. */
enum retargeting retargeting_recall(const struct compiler *compiler, const struct toolkit *toolkit,
                                    struct cache *cache);
/* Tries it, and remembers. */
enum retargeting retargeting_probe(const struct compiler *compiler, const struct toolkit *toolkit,
                                   struct cache *cache);

#endif
