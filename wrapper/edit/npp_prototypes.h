/* Reads the prototypes of NPP's functions from a preprocessed unit. */
#ifndef NVCC_SAFE_NPP_PROTOTYPES_H
#define NVCC_SAFE_NPP_PROTOTYPES_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/lexer.h"

/* It ends the name of each function's twin that takes a stream context. */
#define NPP_TWIN "_Ctx"

struct npp_prototype {
    struct words declarations, names; /* of its parameters */
    const char *end;                  /* after its semicolon; NULL if there is none */
};

bool npp_is_name(const struct token *token);
/* The lexer stands after the function's name. */
struct npp_prototype npp_prototype_read(struct lexer lexer);
/* That of the function without a context, from its twin's. */
struct npp_prototype npp_prototype_without_context(struct npp_prototype twin);

#endif
