#include "rules/foresight.h"

#include "rules/library_headers.h"
#include "rules/own_source.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <string.h>

enum { MATCHES_IN_A_FILE = 1000 };
/* More source than this is a library of headers, which is not searched for hints. */
enum { BUDGET = 1 << 20 };

static struct words macros_of(const struct command *command, const struct unit *unit)
{
    struct words macros = WORDS("__cplusplus", unit->has_cuda_source ? "__CUDACC__" : NULL);
    const struct words definitions = command_list(command, "-D");
    WORDS_EACH (definition, &definitions)
        words_add(&macros, str_slice(*definition, strcspn(*definition, "=(")));
    return macros;
}

/* The compiler's and the toolkit's folders, and those with a header that the pack asks for. */
static bool is_foreign(const char *folder, const struct rule *rule, struct inquiry *inquiry)
{
    const struct words alone = WORDS(folder);
    if (str_starts(folder, "/usr/include") || str_equal(folder, "/usr/local/include") ||
        inquiry_is_in_toolkit(inquiry, folder) || header_find(&alone, "cuda_runtime.h"))
        return true;
    if (!rule->shared)
        return false;
    WORDS_EACH (name, &rule->shared->present)
        if (**name == '<' && header_find(&alone, str_slice(*name + 1, strcspn(*name + 1, ">"))))
            return true;
    LIST_EACH (const struct library_version, library, &rule->shared->libraries)
        if (header_find(&alone, library->header))
            return true;
    return false;
}

/* The relative include folders, as seen from each folder above the source that has a mark. */
static struct words strayed_folders(const struct rule *rule, const char *source,
                                    const struct words *include_path)
{
    struct words folders = {0};
    const char *path = path_join(system_cwd(), source);
    while (rule->marks.count && !str_equal(path, path_parent(path))) {
        path = path_parent(path);
        WORDS_EACH (mark, &rule->marks)
            if (file_exists(path_join(path, *mark)))
                WORDS_EACH (folder, include_path)
                    if (!path_is_absolute(*folder))
                        (void)words_add_once(&folders, path_join(path, *folder));
    }
    return folders;
}

static struct own_source source_for(const struct rule_list *rules, struct inquiry *inquiry,
                                    const struct command *command, const struct unit *unit,
                                    size_t budget)
{
    struct source_request request = {.sources = unit->sources,
                                     .budget = budget,
                                     .include_path = *inquiry_include_path(inquiry),
                                     .macros = macros_of(command, unit)};
    const char *pack = NULL;
    LIST_EACH (const struct rule *const, rule, rules) {
        const struct words spare =
            strayed_folders(*rule, unit->sources.at[0], &request.include_path);
        words_extend(&request.spare, &spare);
        WORDS_EACH (folder, &request.include_path)
            if ((*rule)->pack != pack && is_foreign(*folder, *rule, inquiry))
                words_add(&request.foreign, *folder);
        pack = (*rule)->pack;
    }
    return own_source_read(&request);
}

static bool is_vetoed(const struct rule *rule, const struct own_source *source)
{
    LIST_EACH (const struct own_file, file, &source->files)
        if (patterns_match(&rule->conditions.vetoes, file->code, NULL))
            return true;
    return false;
}

static struct source_place place_of(const struct own_file *file, const char *at)
{
    size_t line = 1;
    for (const char *c = file->code; c < at; c++)
        line += *c == '\n';
    return (struct source_place){file->path, line};
}

/* A rule fires once for each value of the groups that its actions use. */
static bool is_new(const struct firing *firing, const struct firings *fired)
{
    const enum_set groups = rule_groups(firing->rule);
    LIST_EACH (const struct firing, other, fired) {
        bool same = other->rule == firing->rule;
        for (size_t i = 0; same && i < firing->captures.count && i < other->captures.count; i++)
            same =
                !(groups & SET_OF(i)) || str_equal(firing->captures.at[i], other->captures.at[i]);
        if (same)
            return false;
    }
    return true;
}

static void search(const struct rule *rule, struct pattern **pattern, struct own_source *source,
                   const struct own_file *file, struct firings *fired)
{
    const char *rest = file->code;
    for (int i = 0; i < MATCHES_IN_A_FILE; i++) {
        struct firing firing = {.rule = rule, .foreseen = true};
        if (!patterns_match(&(struct patterns){pattern, 1, 1}, rest, &firing.captures))
            return;
        const char *found = firing.captures.at[0];
        const char *at = strstr(rest, found);
        if (!own_source_defines(source, found) && is_new(&firing, fired)) {
            firing.place = place_of(file, at);
            LIST_PUSH(fired, firing);
        }
        if (!*found)
            return;
        rest = at + strlen(found);
    }
}

static void foresee(const struct rule *rule, struct own_source *source, struct firings *fired)
{
    const size_t before = fired->count;
    LIST_EACH (const struct own_file, file, &source->files)
        LIST_EACH (struct pattern *, pattern, &rule->sources)
            search(rule, pattern, source, file, fired);
    WORDS_EACH (folder, &source->spare_used)
        if (rule->marks.count)
            LIST_PUSH(fired,
                      (struct firing){.rule = rule, .captures = WORDS(*folder), .foreseen = true});
    if (fired->count > before && is_vetoed(rule, source))
        fired->count = before;
}

static enum foresight_round round_of(const struct rule *rule)
{
    return rule->conditions.ages == SET_OF(AGE_OLD) && !rule->dates ? FORESEE_FOR_OLD
                                                                    : FORESEE_FOR_ANY_AGE;
}

struct firings rules_foreseen(const struct rules *rules, enum foresight_round round,
                              const struct command *command, const struct unit *unit)
{
    struct firings fired = {0};
    if (!unit->sources.count || command->opaque)
        return fired;
    const struct rule_list candidates = rules_select(rules, RULES_ON_SOURCE);
    struct rule_list fitting = {0};
    LIST_EACH (const struct rule *const, rule, &candidates)
        if (((*rule)->sources.count || (*rule)->marks.count) && round_of(*rule) == round &&
            rule_fits(*rule, rules->circumstances))
            LIST_PUSH(&fitting, *rule);
    if (!fitting.count)
        return fired;
    struct own_source source =
        source_for(&fitting, rules->circumstances->inquiry, command, unit, 0);
    LIST_EACH (const struct rule *const, rule, &fitting)
        foresee(*rule, &source, &fired);
    return fired;
}

struct rule_list rules_with_signs(const struct rules *rules)
{
    const struct rule_list candidates = rules_select(rules, RULES_ON_SIGNS);
    struct rule_list fitting = {0};
    LIST_EACH (const struct rule *const, rule, &candidates)
        if ((*rule)->signs.count && rule_fits(*rule, rules->circumstances))
            LIST_PUSH(&fitting, *rule);
    return fitting;
}

static enum hint hint_in(const struct own_file *file, const struct signs *signs)
{
    enum hint hint = HINT_NONE;
    LIST_EACH (const struct sign, sign, signs) {
        if (sign->form == SIGN_EXCEPTION || !sign_may_show(sign, file->text))
            continue;
        if (!sign_is_broad(sign) && sign_may_show(sign, file->code))
            return HINT_PLAIN;
        hint = HINT_FAINT;
    }
    return hint;
}

enum hint rules_hinted_at(const struct rule_list *rules, struct inquiry *inquiry,
                          const struct command *command, const struct unit *unit)
{
    const struct own_source source = source_for(rules, inquiry, command, unit, BUDGET);
    enum hint strongest = HINT_NONE;
    LIST_EACH (const struct own_file, file, &source.files) {
        LIST_EACH (const struct rule *const, rule, rules) {
            const enum hint hint = hint_in(file, &(*rule)->signs);
            if (hint == HINT_PLAIN)
                return hint;
            strongest = hint > strongest ? hint : strongest;
        }
    }
    return strongest;
}

static bool uses_library(const struct own_source *source, const char *name)
{
    const struct sign scoped = {SIGN_SCOPED, .owner = name, .name = "*"};
    const char *folder = str_format("<%s/", name);
    LIST_EACH (const struct own_file, file, &source->files)
        if (sign_may_show(&scoped, file->code) || strstr(file->text, folder))
            return true;
    return false;
}

struct words rules_libraries_used(const struct rules *rules, const struct command *command,
                                  const struct unit *unit)
{
    const struct rule_list candidates = rules_select(rules, RULES_ON_AGE);
    const struct own_source source =
        source_for(&candidates, rules->circumstances->inquiry, command, unit, BUDGET);
    struct words used = {0};
    LIST_EACH (const struct rule *const, rule, &candidates)
        LIST_EACH (const struct sign, sign, &(*rule)->signs)
            if ((*rule)->imposes && sign->form == SIGN_SCOPED && uses_library(&source, sign->owner))
                words_add(&used, sign->owner);
    return used;
}
