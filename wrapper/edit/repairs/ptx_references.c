/* The compiler declares only the references that C++ code uses, and misses those in inline PTX. */
#include "wrapper/edit/repairs/repairs.h"

#include <string.h>

/*
 * The source's own word for a variable of that name: "texture", "surface" or NULL.
 *
 * Takes:  texture<float, 2> image;
 * Leaves: cudaTextureObject_t image;
 */
static const char *declared_kind(const struct source *source, const char *name)
{
    struct source_reader reader = {.source = source};
    const char *kind = NULL;
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END;) {
        if (token_among(&token, "texture surface"))
            kind = token_is(&token, "texture") ? "texture" : "surface";
        else if (token_among(&token, "; { }"))
            kind = NULL;
        else if (kind && token_is(&token, name))
            return kind;
    }
    return NULL;
}

static struct words names_fetched_from(const struct ptx_module *module)
{
    struct words names = {0};
    LIST_EACH (const struct ptx_function, function, &module->functions) {
        LIST_EACH (const struct ptx_statement, statement, &function->statements) {
            if (!ptx_is(statement, "tex tld4 txq suld sust sured suq"))
                continue;
            const bool stores = ptx_is(statement, "sust sured");
            const struct slice name = ptx_operand_base(statement->operands[stores ? 0 : 1]);
            if (name.size && *name.at != '%')
                (void)words_add_once(&names, slice_string(name));
        }
    }
    return names;
}

void repair_ptx_references(struct edit_subject *subject, struct results *results)
{
    const char *ptx = text_string(subject->ptx);
    const char *header = strstr(ptx, "\n.address_size");
    const char *place = header ? strchr(header + 1, '\n') : NULL;
    const struct words names = names_fetched_from(&subject->module);
    WORDS_EACH (name, &names) {
        const char *kind = declared_kind(&subject->source, *name);
        if (!place || !kind)
            continue;
        const char *declaration =
            str_format(".%sref %s;", str_equal(kind, "texture") ? "tex" : "surf", *name);
        if (strstr(ptx, declaration))
            continue;
        results_replace(results, RULE_PTX_REFERENCE, (struct slice){place, 0},
                        str_format(" .global %s", declaration));
        results_change(results, RULE_PTX_REFERENCE, (struct place){0},
                       str_format("declared the %s %s in the PTX", kind, *name));
    }
}
