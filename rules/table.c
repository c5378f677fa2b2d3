#include "rules/table.h"

#include "wrapper/base/words.h"

static bool is_row(const struct ini_entry *entry)
{
    return entry->kind == INI_VALUE && str_equal(entry->name, "row");
}

/* The section or row that comes next, or else `end`. */
static const struct ini_entry *end_of_keys(const struct ini_entry *start,
                                           const struct ini_entry *end)
{
    const struct ini_entry *entry = start + 1;
    while (entry < end && entry->kind == INI_VALUE && !is_row(entry))
        entry++;
    return entry;
}

static void copy_keys(struct ini *rules, const struct ini_entry *start, const struct ini_entry *end,
                      const char *header)
{
    end = end_of_keys(start, end);
    for (const struct ini_entry *key = start + 1; key < end; key++) {
        const char *value = header ? str_replace(key->value, "${header}", header) : key->value;
        LIST_PUSH(rules, (struct ini_entry){INI_VALUE, key->name, value, key->place});
    }
}

const char *tables_expand(struct ini *ini, const char *only)
{
    if (!ini->count)
        return NULL;
    struct ini rules = {0};
    const struct ini_entry *const end = ini->at + ini->count;
    const struct ini_entry *section = NULL;
    for (const struct ini_entry *entry = ini->at; entry < end; entry = end_of_keys(entry, end)) {
        if (!section || !is_row(entry)) {
            section = entry;
            const struct ini_entry *next = end_of_keys(entry, end);
            if (entry->kind == INI_SECTION && next < end && is_row(next))
                continue;
            LIST_PUSH(&rules, *entry);
            copy_keys(&rules, entry, end, NULL);
            continue;
        }
        if (only && !str_starts(entry->value, only))
            continue;
        const struct words cells = words_split(entry->value, " \t\n");
        if (cells.count < 3)
            return str_format(
                "%s: a row needs a rule name, a header, and the names that it declares",
                ini_place_name(entry->place));
        if (only && !str_equal(cells.at[0], only))
            continue;
        const struct words names = words_from(&cells, 2);
        LIST_PUSH(&rules, (struct ini_entry){INI_SECTION, cells.at[0], "", entry->place});
        copy_keys(&rules, section, end, cells.at[1]);
        LIST_PUSH(&rules, (struct ini_entry){INI_VALUE, "undeclared", words_join(&names, " "),
                                             entry->place});
        copy_keys(&rules, entry, end, cells.at[1]);
    }
    *ini = rules;
    return NULL;
}
