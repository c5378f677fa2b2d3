#include "rules/rule_warnings.h"

#include <string.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* In a sentence or a compiler's line, "#include" and "#error" are text. */
static const char *comment_in(const char *value, bool is_prose)
{
    int quote = 0;
    for (const char *c = value; *c; c++) {
        if (!is_prose && (*c == '"' || *c == '\'') && (!quote || *c == quote))
            quote = quote ? 0 : (unsigned char)*c;
        if (quote || c == value || !is_blank(c[-1]))
            continue;
        const bool stands_apart =
            !c[1] || char_is_space(c[1]) || (c - value > 1 && is_blank(c[-2])) || c[-1] == '\t';
        if ((*c == '#' && (stands_apart || !is_prose)) || (*c == ';' && stands_apart))
            return str_slice(c, strcspn(c, "\n"));
    }
    return NULL;
}

/* Names in capitals are the shell's or the loader's, as ${ORIGIN} and ${LIB} are. */
static const char *misspelt_variable(const char *value, const char *known)
{
    for (const char *at = value; (at = strchr(at, '$')) && at[1]; at += 2) {
        if (at[1] != '{')
            continue;
        const char *name = str_slice(at + 2, strcspn(at + 2, "} \t\n/"));
        const bool closed = at[2 + strlen(name)] == '}';
        const bool foreign =
            !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") && !str_equal(name, "PACK");
        if (!foreign && !(closed && str_among(name, known)))
            return str_slice(at, 2 + strlen(name) + closed);
    }
    return NULL;
}

const char *warnings_about_entry(struct words *warnings, const struct ini_entry *entry)
{
    const char *key = entry->name;
    const char *place = ini_place_name(entry->place);
    const bool is_action = str_equal(key, "action");
    const bool is_prose = str_among(key, "reason fix diagnostic warning near detail never") ||
                          (is_action && str_starts(str_lower(entry->value), "warn"));
    const char *comment =
        ini_unquote(entry->value) == entry->value ? comment_in(entry->value, is_prose) : NULL;
    if (comment) {
        const char *message = str_format("%s: `%.40s` is part of the value; put a comment on its "
                                         "own line, or put the value in quotes",
                                         place, comment);
        if (is_action && !is_prose)
            return message;
        words_add(warnings, message);
    }
    const char *known = is_action ? "pack include lib targets home" : "pack include";
    const char *variable = is_action || str_among(key, "exists absent")
                               ? misspelt_variable(entry->value, known)
                               : NULL;
    if (str_equal(variable, "${compat}"))
        words_add(
            warnings,
            str_format("%s: `${compat}` was removed in version 0.2.0. Write `action = include "
                       "NAME` for a shipped header, or copy the headers to your pack and use "
                       "${pack}",
                       place));
    else if (variable)
        words_add(
            warnings,
            str_format("%s: `%s` is not a variable, and stays as it is; the variables are ${%s}",
                       place, variable, str_replace(known, " ", "}, ${")));
    return NULL;
}

void warnings_about_rule(struct words *warnings, const struct rule *rule,
                         const struct rule *replaced)
{
    if (rule_does(rule, ACTION_BUILTIN) && !rule->imposes &&
        !(replaced && rule_does(replaced, ACTION_BUILTIN)))
        words_add(warnings,
                  str_format("%s: nvcc-safe has no builtin named `%s`, so that action does "
                             "nothing; `nvcc-safe rules` lists the names",
                             ini_place_name(rule->place), rule->name));
}
