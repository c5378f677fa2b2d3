#include "wrapper/call/remembered_format.h"

#include <string.h>

enum { FIELD_RULE = 1, FIELD_KIND, FIELD_FILE, FIELD_LINE, FIRST_CAPTURE };

struct remembered_value remembered_value_parse(const char *value, const struct rules *rules)
{
    const struct words lines = words_split(value, "\n");
    struct words files = {0};
    struct firings firings = {0};
    WORDS_EACH (line, &lines) {
        const struct words fields = words_split(*line, "\t");
        if (fields.count == 2 && str_equal(fields.at[0], "file"))
            words_add(&files, str_unescape(fields.at[1]));
        if (fields.count < FIRST_CAPTURE || !str_equal(fields.at[0], "rule"))
            continue;
        struct firing firing = {.rule = rules_find(rules, fields.at[FIELD_RULE]),
                                .recalled = true,
                                .by_warning = str_equal(fields.at[FIELD_KIND], "warning")};
        int64_t number = 0;
        if (str_to_number(fields.at[FIELD_LINE], &number) && fields.at[FIELD_FILE][1])
            firing.place =
                (struct source_place){str_unescape(fields.at[FIELD_FILE] + 1), (size_t)number};
        if (!firing.rule || !rule_fits(firing.rule, rules->circumstances))
            return (struct remembered_value){0};
        /* A capture may be empty, so each has a character in front. */
        for (size_t i = FIRST_CAPTURE; i < fields.count; i++)
            words_add(&firing.captures, str_unescape(fields.at[i] + 1));
        LIST_PUSH(&firings, firing);
    }
    return (struct remembered_value){lines.count ? lines.at[0] : NULL, files, firings};
}

void prerequisites_read(const char *rules, struct words *files)
{
    struct text name = {0};
    bool in_targets = true;
    for (const char *at = rules;; at++) {
        const bool continues = at[0] == '\\' && at[1] == '\n';
        if (!continues && *at && !char_is_space(*at)) {
            at += (at[0] == '\\' && at[1] && strchr(" #", at[1])) || (at[0] == '$' && at[1] == '$');
            text_add_char(&name, *at);
            continue;
        }
        if (name.size && !in_targets)
            words_add(files, str_copy(name.data));
        in_targets = *at == '\n' || (in_targets && !str_ends(text_string(&name), ":"));
        text_clear(&name);
        if (!*at)
            return;
        at += continues;
    }
}
