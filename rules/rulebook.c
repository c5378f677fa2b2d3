#include "rules/rulebook.h"

#include "rules/rule_warnings.h"
#include "rules/table.h"
#include "wrapper/base/path.h"

#include <string.h>

/* What a rule may be of use for, as far as the keys of its lines tell. */
enum trait {
    TRAIT_ACTS,
    TRAIT_WAITS,
    TRAIT_HEEDS_WARNINGS,
    TRAIT_JUDGES,
    TRAIT_CONDITIONAL,
    TRAIT_READS_SOURCE,
    TRAIT_HAS_SIGNS,
    TRAIT_READS_LIBRARY,
    TRAIT_SERVES_RUN,
    TRAIT_IMPOSES
};

struct rule_slot {
    const char *name;
    const struct rule_file *file;
    struct rule *rule; /* NULL until it is parsed */
    const char *text;  /* the lines under its name; why they are damaged, if that is set */
    unsigned line;
    enum_set traits;
    bool damaged;
};

static struct rule_slot *slot_of(const struct rules *rules, const char *name)
{
    LIST_EACH (struct rule_slot, slot, &rules->slots)
        if (*slot->name == *name && str_equal(slot->name, name))
            return slot;
    return NULL;
}

static size_t values_after(const struct ini *ini, size_t section)
{
    size_t count = 0;
    while (section + count + 1 < ini->count && ini->at[section + count + 1].kind == INI_VALUE)
        count++;
    return count;
}

static const char *parse_slot(const struct rule_slot *slot, struct rule *rule)
{
    struct text text = {0};
    struct ini ini = {0};
    const char *error = NULL;
    text_format(&text, "[%s]\n%s", slot->name, slot->text);
    if (!ini_parse(&ini, slot->file->path, &text, &error))
        return error;
    LIST_EACH (struct ini_entry, entry, &ini)
        entry->place.line += slot->line - 1;
    if ((error = tables_expand(&ini, slot->name)))
        return error;
    if (!ini.count)
        return str_format("%s:%u: this file is damaged", slot->file->path, slot->line);
    return rule_parse(rule, slot->file, ini.at, values_after(&ini, 0));
}

static struct rule *rule_in(struct rule_slot *slot)
{
    if (!slot || slot->rule || slot->damaged)
        return slot ? slot->rule : NULL;
    struct rule rule;
    slot->text = parse_slot(slot, &rule);
    slot->damaged = slot->text != NULL;
    slot->rule = slot->damaged ? NULL : mem_copy(&rule, sizeof rule);
    return slot->rule;
}

/* Cuts the word off, in a buffer of the caller's. */
static const char *first_word(const char *text, char word[static 16])
{
    size_t size = 0;
    for (; size < 15 && (char_is_word(text[size]) || text[size] == '-'); size++)
        word[size] = text[size];
    word[size] = '\0';
    return word;
}

static enum_set traits_of(const char *line)
{
    char buffer[16];
    const char *key = first_word(line, buffer);
    if (!*key || str_equal(key, "reason") || str_equal(key, "fix"))
        return 0;
    if (str_equal(key, "action")) {
        const char *value = line + strlen(key);
        const char *action = first_word(value + strspn(value, " \t="), buffer);
        return str_equal(action, "builtin")                           ? 0
               : str_among(action, "disk locked memory signal crash") ? SET_OF(TRAIT_JUDGES)
                                                                      : SET_OF(TRAIT_ACTS);
    }
    if (str_equal(key, "sign"))
        return SET_OF(TRAIT_HAS_SIGNS);
    if (str_equal(key, "imposes"))
        return SET_OF(TRAIT_IMPOSES);
    if (str_among(key, RUN_KEYS))
        return SET_OF(TRAIT_WAITS) | SET_OF(TRAIT_SERVES_RUN);
    if (str_among(key, EVIDENCE_KEYS))
        return SET_OF(TRAIT_WAITS) |
               (str_among(key, "source strayed") ? SET_OF(TRAIT_READS_SOURCE) : 0) |
               (str_equal(key, "unresolved") ? SET_OF(TRAIT_READS_LIBRARY) : 0) |
               (str_among(key, "warning removed") ? SET_OF(TRAIT_HEEDS_WARNINGS) : 0);
    return str_among(key, CONDITION_KEYS " unless") ? SET_OF(TRAIT_CONDITIONAL) : 0;
}

/* The first row takes over the table's own slot. All rows share its text. */
static struct rule_slot *add_row(struct rules *rules, const char *row, bool follows_row)
{
    if (follows_row) {
        const struct rule_slot before = rules->slots.at[rules->slots.count - 1];
        LIST_PUSH(&rules->slots, before);
    }
    struct rule_slot *slot = &rules->slots.at[rules->slots.count - 1];
    slot->name = str_slice(row, strcspn(row, " \t\r\n"));
    slot->traits |= SET_OF(TRAIT_WAITS);
    return slot;
}

/* Every call reads every shipped file, whose names and keys start their lines in lower case. */
static const char *skim(struct rules *rules, const struct rule_file *file, struct text *content)
{
    struct rule_slot *slot = NULL;
    bool in_table = false;
    char *const end = content->data + content->size;
    unsigned number = 1;
    for (char *line = content->data, *next = NULL; line < end; line = next, number++) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        char *bracket = *line == '[' ? memchr(line, ']', (size_t)(next - line)) : NULL;
        if (bracket) {
            *line = *bracket = '\0';
            LIST_PUSH(
                &rules->slots,
                (struct rule_slot){.name = line + 1, .file = file, .text = next, .line = number});
            slot = &rules->slots.at[rules->slots.count - 1];
            in_table = false;
        } else if (slot && str_starts(line, "row = ")) {
            slot = add_row(rules, str_after(line, "row = "), in_table);
            in_table = true;
        } else if (slot) {
            slot->traits |= traits_of(line);
        } else if (!strchr("#\r\n", *line)) {
            return str_format("%s:%u: this file is damaged", file->path, number);
        }
    }
    return NULL;
}

static const char *check_name(const struct ini_entry *section, const struct rule_slot *earlier,
                              const struct rule_file *file)
{
    const char *name = section->name;
    if (section->kind != INI_SECTION)
        return "a rule starts with its name: [my-rule]";
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.")])
        return str_format("`%s` is not a rule name; use letters, digits and dashes", name);
    if (earlier && earlier->file == file)
        return str_format("there is a rule `%s` already, at %s:%u", name, file->path,
                          earlier->line);
    return NULL;
}

static const char *add_parsed(struct rules *rules, const struct rule_file *file,
                              const struct ini_entry *section, size_t count)
{
    struct rule_slot *earlier = slot_of(rules, section->name);
    const char *cause = check_name(section, earlier, file);
    if (cause)
        return str_format("%s: %s", ini_place_name(section->place), cause);
    struct rule *rule = mem_alloc(sizeof *rule);
    if ((cause = rule_parse(rule, file, section, count)))
        return cause;
    warnings_about_rule(&rules->warnings, rule, rule_in(earlier));
    const struct rule_slot slot = {
        .name = rule->name, .file = file, .rule = rule, .line = rule->place.line};
    if (earlier && earlier->rule)
        rule->builtin_pack = earlier->rule->builtin_pack;
    if (earlier)
        *earlier = slot;
    else
        LIST_PUSH(&rules->slots, slot);
    return NULL;
}

bool rules_add_file(struct rules *rules, const struct rule_file *file, struct text *content,
                    const char **error)
{
    file = mem_copy(file, sizeof *file);
    if (file->origin == RULES_SHIPPED) {
        (void)words_add_once(&rules->shipped_packs, file->pack);
        return !content->size || !(*error = skim(rules, file, content));
    }
    struct ini ini = {0};
    if (!ini_parse(&ini, file->path, content, error) || (*error = tables_expand(&ini, NULL)))
        return false;
    LIST_EACH (const struct ini_entry, entry, &ini)
        if ((*error = warnings_about_entry(&rules->warnings, entry)))
            return false;
    for (size_t next = 0, count = 0; next < ini.count; next += count + 1) {
        count = values_after(&ini, next);
        if ((*error = add_parsed(rules, file, &ini.at[next], count)))
            return false;
    }
    return true;
}

bool rules_parse(struct rules *rules, const char *path, const struct text *content,
                 enum rule_origin origin, const char **error)
{
    struct text copy = {0};
    text_add_bytes(&copy, text_string(content), content->size);
    return rules_add_file(rules, &(struct rule_file){path, origin, path_parent(path), NULL}, &copy,
                          error);
}

bool rules_skip(struct rules *rules, const char *name)
{
    struct rule *rule = rule_in(slot_of(rules, name));
    if (rule)
        rule->skipped = true;
    return rule != NULL;
}

const struct rule *rules_find(const struct rules *rules, const char *name)
{
    return rule_in(slot_of(rules, name));
}

static bool pack_fits(const struct rules *rules, const struct rule_file *file)
{
    return !file->shared || !rules->circumstances ||
           conditions_hold(file->shared, file->pack, rules->circumstances);
}

static const struct rule *enabled_in(const struct rules *rules, struct rule_slot *slot)
{
    const struct rule *rule = slot && pack_fits(rules, slot->file) ? rule_in(slot) : NULL;
    const struct circumstances *circumstances = rules->circumstances;
    if (!rule || !circumstances)
        return rule && !rule->skipped ? rule : NULL;
    const bool excepted = rule->exceptions.count && circumstances->inquiry &&
                          inquiry_has_argument(circumstances->inquiry, &rule->exceptions);
    return !excepted && rule_applies(rule, circumstances) ? rule : NULL;
}

const struct rule *rules_enabled(const struct rules *rules, const char *name)
{
    return enabled_in(rules, slot_of(rules, name));
}

const char *rules_find_header(const struct rules *rules, const struct rule *rule, const char *name,
                              struct inquiry *inquiry)
{
    const char *own = path_join(path_join(rule->pack, "include"), name);
    if (rule->origin == RULES_SHIPPED || !inquiry || inquiry_exists(inquiry, own, rule->pack))
        return own;
    WORDS_EACH (pack, &rules->shipped_packs) {
        const char *path = path_join(path_join(*pack, "include"), name);
        if (inquiry_exists(inquiry, path, *pack))
            return path;
    }
    return own;
}

static bool may_serve(const struct rule_slot *slot, enum rule_use use)
{
    const bool waits = slot->traits & SET_OF(TRAIT_WAITS);
    if (use == RULES_ON_COMMAND)
        return !waits && (slot->traits & SET_OF(TRAIT_ACTS));
    static const enum trait needed[] = {[RULES_ON_SUCCESS] = TRAIT_HEEDS_WARNINGS,
                                        [RULES_ON_FAILURE] = TRAIT_WAITS,
                                        [RULES_ON_SOURCE] = TRAIT_READS_SOURCE,
                                        [RULES_ON_SIGNS] = TRAIT_HAS_SIGNS,
                                        [RULES_ON_LIBRARY] = TRAIT_READS_LIBRARY,
                                        [RULES_ON_RUN] = TRAIT_SERVES_RUN,
                                        [RULES_ON_AGE] = TRAIT_IMPOSES};
    return slot->traits & SET_OF(needed[use]);
}

struct rule_list rules_select(const struct rules *rules, enum rule_use use)
{
    struct rule_list list = {0};
    const struct rule_file *file = NULL;
    bool fits = false;
    LIST_EACH (struct rule_slot, slot, &rules->slots) {
        const bool wanted = use == RULES_ALL || slot->rule;
        if (!wanted && !may_serve(slot, use))
            continue;
        if (!wanted && slot->file != file) {
            file = slot->file;
            fits = pack_fits(rules, file);
        }
        if ((wanted || fits) && rule_in(slot))
            LIST_PUSH(&list, slot->rule);
    }
    return list;
}

static bool judges(const struct rule_slot *slot)
{
    return slot->rule ? rule_is_verdict(slot->rule) : slot->traits & SET_OF(TRAIT_JUDGES);
}

struct rule_list rules_verdicts(const struct rules *rules)
{
    struct rule_list list = {0};
    LIST_EACH (struct rule_slot, slot, &rules->slots)
        if (judges(slot) && enabled_in(rules, slot))
            LIST_PUSH(&list, slot->rule);
    return list;
}

struct words rules_idle_verdicts(const struct rules *rules)
{
    struct words names = {0};
    LIST_EACH (struct rule_slot, slot, &rules->slots) {
        const bool conditional =
            slot->rule || slot->file->shared || (slot->traits & SET_OF(TRAIT_CONDITIONAL));
        if (conditional && judges(slot) && !enabled_in(rules, slot))
            words_add(&names, slot->name);
    }
    return names;
}

struct words rules_troubles(const struct rules *rules)
{
    struct words troubles = {0};
    struct patterns patterns = {0};
    LIST_EACH (const struct rule_slot, slot, &rules->slots) {
        if (slot->rule)
            rule_add_patterns(slot->rule, &patterns);
        else if (slot->damaged)
            words_add(&troubles, str_format("%s; install nvcc-safe again", slot->text));
    }
    LIST_EACH (struct pattern *const, pattern, &patterns)
        if (pattern_trouble(*pattern))
            words_add(&troubles, pattern_trouble(*pattern));
    return troubles;
}
