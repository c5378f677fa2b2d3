/* Reads the prototypes of NPP's functions from a preprocessed unit. */
#ifndef NVCC_SAFE_NPP_PROTOTYPES_H
#define NVCC_SAFE_NPP_PROTOTYPES_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/tokens.h"

/* It ends the name of each function's twin that takes a stream context. */
#define NPP_TWIN "_Ctx"

struct npp_prototype {
    struct words declarations, names; /* of its parameters */
    const char *end;                  /* after its semicolon; NULL if there is none */
    bool is_defined;                  /* the unit has a body for it too */
};

struct npp_prototypes TABLE(struct npp_declaration);

bool npp_is_name(const struct token *token);
struct npp_prototypes npp_prototypes_read(const struct text *unit);
/* The first of that name, or all zeros. */
struct npp_prototype npp_prototype_find(struct npp_prototypes *all, const char *name);
/* That of the function without a context, from its twin's. */
struct npp_prototype npp_prototype_without_context(struct npp_prototype twin);

#endif
