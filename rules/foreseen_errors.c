#include "rules/foreseen_errors.h"

static const char *error_words(const struct sign *sign, const char *name)
{
    switch (sign->form) {
    case SIGN_CALL:
        return str_format("identifier \"%s\" is undefined", name);
    case SIGN_TEMPLATE:
        return str_format("%s is not a template", name);
    case SIGN_MEMBER:
        return str_format("class \"%s\" has no member \"%s\"", sign->owner, name);
    case SIGN_SCOPED:
        return str_format("namespace \"%s\" has no member \"%s\"", sign->owner, name);
    default:
        return "too few arguments in function call";
    }
}

struct text foreseen_errors_print(const struct sure_errors *errors)
{
    struct text text = {0};
    WORDS_EACH (line, &errors->mentions)
        text_format(&text, "  %s\n", *line);
    LIST_EACH (const struct sure_error, error, &errors->list)
        text_format(&text, "%s(%u): error: %s\n  %s\n", place_file(error->place), error->place.line,
                    error_words(error->sign, error->name), error->line);
    return text;
}
