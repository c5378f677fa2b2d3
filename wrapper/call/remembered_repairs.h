/*
 * Remembers which repairs a unit needed, so that its next compile skips the failing attempts. They
 * are valid only for the same command and influences (see influences.h), while the unit and every
 * header that it read have the same contents, and no header has appeared that would be found first.
 */
#ifndef NVCC_SAFE_REMEMBERED_REPAIRS_H
#define NVCC_SAFE_REMEMBERED_REPAIRS_H

#include "wrapper/call/call.h"
#include "wrapper/shim/journal.h"

struct remembered {
    const char *key; /* NULL for a call that is not remembered */
    int64_t start_us;
    bool known; /* some repairs were remembered */
    /* What a look ahead has read, which is all that decides the first so many firings. */
    struct words headers_looked_at;
    size_t firings_after_look;
};

/* `first` is the plan made without evidence. Adds what is remembered to the call's evidence. */
struct remembered remembered_recall(struct call *call, const struct plan *first);

/* After the remembered repairs have failed: drops them, with all the call's evidence. */
void remembered_forget(struct remembered *memory, struct call *call);

/* Whether the call has learnt of a repair that is not remembered yet. */
bool remembered_has_news(const struct call *call);

/* After `last` has succeeded. If its stages did not list the headers, the preprocessor does. */
void remembered_keep(const struct remembered *memory, const struct call *call,
                     const struct plan *last, const struct journal *journal);

#endif
