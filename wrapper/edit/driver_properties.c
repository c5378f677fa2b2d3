#include "wrapper/edit/driver_properties.h"

/* Moves past the first of the next `most` tokens that starts so. */
static bool skip_past(struct lexer *lexer, const char *start, size_t most)
{
    for (struct token token; most-- && (token = lexer_next(lexer)).kind != TOKEN_END;)
        if (slice_starts(token.text, start))
            return true;
    return false;
}

/*
 * Takes:  int clockRate; in cuda.h
 * Leaves: the same, where CUdevprop old; follows
 */
bool is_unused_driver_property(const struct source *source, const struct token *name)
{
    enum { REST_OF_STRUCT = 10 };
    struct lexer rest = lexer_start(
        slice_between(name->text.at, source->text->data + source->text->size), name->place);
    /* cuda.h's own last word on the struct is the function that fills it. */
    return token_is(name, "clockRate") && skip_past(&rest, "CUdevprop", REST_OF_STRUCT) &&
           skip_past(&rest, "cuDeviceGetProperties", SIZE_MAX) && skip_past(&rest, ";", SIZE_MAX) &&
           !skip_past(&rest, "CUdevprop", SIZE_MAX);
}
