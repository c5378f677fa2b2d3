/* Reads one rule, and says what is wrong with it. */
#include "rules/rule.h"

#include "wrapper/cuda/quoting.h"

#include <string.h>

enum operand_need { NO_OPERANDS, SOME_OPERANDS };

static const struct {
    const char *name;
    enum operand_need need;
} actions[ACTION_KIND_COUNT] = {
    [ACTION_BUILTIN] = {"builtin", NO_OPERANDS},     [ACTION_DROP] = {"drop", NO_OPERANDS},
    [ACTION_REPLACE] = {"replace", SOME_OPERANDS},   [ACTION_FORWARD] = {"forward", NO_OPERANDS},
    [ACTION_ADD] = {"add", SOME_OPERANDS},           [ACTION_INCLUDE] = {"include", SOME_OPERANDS},
    [ACTION_KEEP] = {"keep", SOME_OPERANDS},         [ACTION_REFUSE] = {"refuse", NO_OPERANDS},
    [ACTION_ADD_HOST] = {"add-host", SOME_OPERANDS}, [ACTION_DISK] = {"disk", NO_OPERANDS},
    [ACTION_MEMORY] = {"memory", NO_OPERANDS},       [ACTION_LOCKED] = {"locked", NO_OPERANDS},
    [ACTION_SIGNAL] = {"signal", NO_OPERANDS},       [ACTION_CRASH] = {"crash", NO_OPERANDS},
    [ACTION_WARN] = {"warn", SOME_OPERANDS},         [ACTION_SET] = {"set", SOME_OPERANDS},
};

const char *action_name(enum action_kind kind)
{
    return actions[kind].name;
}

/* Each reader returns the cause of a mistake, or NULL. */

static const char *read_action(struct rule *rule, const char *value)
{
    const struct words words = split_response_file(value);
    const char *name = words.count ? str_lower(words.at[0]) : "";
    for (enum action_kind kind = ACTION_BUILTIN; kind < ACTION_KIND_COUNT; kind++) {
        if (!str_equal(name, actions[kind].name))
            continue;
        if ((words.count > 1) != (actions[kind].need == SOME_OPERANDS))
            return str_format("`%s` takes %s after it", actions[kind].name,
                              words.count > 1 ? "nothing" : "at least one word");
        /* A warning is a sentence, in which quotes are only text. */
        const struct words operands =
            kind == ACTION_WARN ? WORDS(ini_unquote(str_trim(value + strcspn(value, " \t"))))
                                : words_from(&words, 1);
        LIST_PUSH(&rule->actions, (struct action){.kind = kind, .operands = operands});
        return NULL;
    }
    struct words names = {0};
    for (enum action_kind kind = ACTION_BUILTIN; kind < ACTION_KIND_COUNT; kind++)
        words_add(&names, actions[kind].name);
    return str_format("`%s` is not an action; use one of: %s", value, words_join(&names, ", "));
}

static const char *read_stages(struct rule *rule, const char *value)
{
    struct words names = {0};
    for (enum stage_kind kind = STAGE_NVCC; kind < STAGE_KIND_COUNT; kind++)
        words_add(&names, stage_name(kind));
    return enum_set_read(&rule->stages, value, names);
}

static const char *read_statuses(struct rule *rule, const char *value)
{
    const struct words words = words_split(value, " \t,");
    WORDS_EACH (word, &words) {
        int64_t status = 0;
        if (!str_to_number(*word, &status) || status < 1 || status > 255)
            return str_format("`%s` is not an exit status from 1 to 255", *word);
        LIST_PUSH(&rule->statuses, (int)status);
    }
    return NULL;
}

static const char *read_pattern(struct patterns *patterns, const struct ini_entry *entry,
                                enum pattern_reach reach)
{
    /* The lines of a long pattern are joined with nothing between them. */
    LIST_PUSH(patterns, pattern_new(entry_value(entry, ""), reach, entry->place));
    return NULL;
}

/* Each word is a pattern. */
static const char *read_names(struct patterns *patterns, const struct ini_entry *entry)
{
    char *either = mem_string(strlen(entry->value));
    char *end = either;
    for (const char *c = entry->value; *c; c++) {
        if (!char_is_space(*c))
            *end++ = *c;
        else if (!char_is_space(c[1]))
            *end++ = '|';
    }
    *end = '\0';
    LIST_PUSH(patterns, pattern_new(either, PATTERN_WHOLE, entry->place));
    return NULL;
}

static const char *read_words(struct words *words, const struct ini_entry *entry)
{
    const struct words more = words_split(entry_value(entry, " "), " \t");
    words_extend(words, &more);
    return NULL;
}

static const char *read_signs(struct rule *rule, const char *value)
{
    const struct words words = words_split(value, " \t");
    WORDS_EACH (word, &words) {
        struct sign sign;
        if (!sign_parse(&sign, *word))
            return str_format("`%s` is not a sign; write name(), name(3), name<>, type.member, "
                              "space::name, space::* or !name",
                              *word);
        LIST_PUSH(&rule->signs, sign);
    }
    return NULL;
}

static const char *read_choice(bool *chosen, const char *value, const char *yes, const char *no)
{
    enum_set set = 0;
    const char *cause = enum_set_read(&set, value, WORDS(yes, no));
    *chosen = set == SET_OF(0);
    return cause;
}

static const char *read_evidence(struct rule *rule, const struct ini_entry *entry)
{
    const char *key = entry->name;
    if (str_equal(key, "diagnostic"))
        return read_pattern(&rule->diagnostics, entry, PATTERN_ANYWHERE);
    if (str_equal(key, "warning"))
        return read_pattern(&rule->warnings, entry, PATTERN_ANYWHERE);
    if (str_equal(key, "source"))
        return read_pattern(&rule->sources, entry, PATTERN_ANYWHERE);
    if (str_equal(key, "unresolved"))
        return read_pattern(&rule->unresolved, entry, PATTERN_WHOLE);
    if (str_equal(key, "strayed"))
        return read_words(&rule->marks, entry);
    if (str_equal(key, "removed"))
        (void)read_names(&rule->subjects[SUBJECT_IMPLICIT], entry);
    if (str_equal(key, "called"))
        (void)read_names(&rule->functions, entry);
    return read_names(&rule->subjects[str_equal(key, "header")    ? SUBJECT_HEADER
                                      : str_equal(key, "library") ? SUBJECT_LIBRARY
                                                                  : SUBJECT_UNDECLARED],
                      entry);
}

static const char *read_entry(struct rule *rule, const struct ini_entry *entry)
{
    const char *key = entry->name;
    if (str_among(key, CONDITION_KEYS))
        return conditions_read(&rule->conditions, entry);
    const char *value = entry_value(entry, " ");
    if (!*value)
        return str_format("`%s` has no value", key);
    if (str_equal(key, "reason") || str_equal(key, "fix")) {
        *(str_equal(key, "fix") ? &rule->fix : &rule->reason) = value;
        return NULL;
    }
    if (str_equal(key, "action"))
        return read_action(rule, value);
    if (str_equal(key, "port"))
        return port_steps_read(&rule->porting, value);
    if (str_equal(key, "last"))
        return version_parse(value, &rule->last_toolkit) ? NULL
                                                         : "expected a version, such as 11.8";
    if (str_equal(key, "stage"))
        return read_stages(rule, value);
    if (str_equal(key, "status"))
        return read_statuses(rule, value);
    if (str_among(key, EVIDENCE_KEYS))
        return read_evidence(rule, entry);
    if (str_among(key, RUN_KEYS))
        return run_terms_read(&rule->run, entry);
    if (str_equal(key, "loaded"))
        return read_words(&rule->loaded, entry);
    if (str_equal(key, "sign"))
        return read_signs(rule, value);
    if (str_equal(key, "near"))
        return read_pattern(&rule->nearby, entry, PATTERN_ANYWHERE);
    if (str_equal(key, "detail"))
        return read_pattern(&rule->details, entry, PATTERN_ANYWHERE);
    if (str_equal(key, "within"))
        return read_choice(&rule->toolkit_only, value, "toolkit", "any");
    if (str_equal(key, "tentative"))
        return read_choice(&rule->tentative, value, "yes", "no");
    if (str_equal(key, "dates"))
        return read_choice(&rule->dates, value, "yes", "no");
    if (str_equal(key, "imposes"))
        return enum_set_read(&rule->imposes, value, WORDS("c++17", "standard", "targets"));
    if (str_equal(key, "unless"))
        return read_pattern(&rule->exceptions, entry, PATTERN_WHOLE);
    if (str_equal(key, "argument"))
        return read_pattern(&rule->arguments, entry, PATTERN_WHOLE);
    if (str_equal(key, "flag"))
        return read_pattern(&rule->flags, entry, PATTERN_WHOLE);
    if (str_equal(key, "input"))
        return read_pattern(&rule->inputs, entry, PATTERN_WHOLE);
    const char *keys =
        "reason fix action " CONDITION_KEYS " unless argument flag input " EVIDENCE_KEYS
        " row sign near detail within tentative dates imposes last stage status port "
        "loaded " RUN_KEYS;
    return str_format("`%s` is not a key of a rule; the keys are %s", key,
                      str_replace(keys, " ", ", "));
}

static const char *check_whole(const struct rule *rule)
{
    const bool selects = rule->arguments.count || rule->flags.count || rule->inputs.count;
    const bool has_evidence = rule_needs_evidence(rule);
    if (!rule->reason)
        return "has no `reason`";
    if (!rule->actions.count)
        return "has no `action`";
    LIST_EACH (const struct action, action, &rule->actions) {
        if (action->kind >= ACTION_DROP && action->kind <= ACTION_FORWARD && !selects)
            return str_format("needs an `argument`, `flag` or `input` to %s",
                              action_name(action->kind));
        if ((action->kind == ACTION_KEEP || action->kind == ACTION_REFUSE) && !has_evidence)
            return str_format("needs a `diagnostic` for `%s`", action_name(action->kind));
        if (action->kind == ACTION_SET && (!rule->run.any || action->operands.count > 1 ||
                                           !strchr(action->operands.at[0] + 1, '=')))
            return "needs one NAME=VALUE after `set`, and one of the keys " RUN_KEYS;
        if (action->kind >= ACTION_DISK && !rule->diagnostics.count && !rule->statuses.count)
            return "needs a `diagnostic` or a `status`";
    }
    return NULL;
}

static const char *check_patterns(const struct rule *rule)
{
    struct patterns patterns = {0};
    rule_add_patterns(rule, &patterns);
    return patterns_check(&patterns);
}

const char *rule_parse(struct rule *rule, const struct rule_file *file,
                       const struct ini_entry *section, size_t count)
{
    *rule = (struct rule){.name = section->name,
                          .place = section->place,
                          .origin = file->origin,
                          .pack = file->pack,
                          .builtin_pack = file->pack,
                          .shared = file->shared};
    const char *cause = NULL;
    for (const struct ini_entry *entry = section + 1; entry <= section + count; entry++)
        if ((cause = read_entry(rule, entry)))
            return str_format("%s: %s", ini_place_name(entry->place), cause);
    if ((cause = check_whole(rule)))
        return str_format("%s: the rule `%s` %s", ini_place_name(rule->place), rule->name, cause);
    if (rule->last_toolkit.major)
        rule->reason = str_format("%s; no toolkit after CUDA %s has it", rule->reason,
                                  version_name(rule->last_toolkit));
    return file->origin == RULES_USERS ? check_patterns(rule) : NULL;
}
