#include "wrapper/call/withdraw.h"

#include "rules/sources.h"
#include "wrapper/base/path.h"

#include <string.h>

static bool has_any(const char *line, const char *const *parts)
{
    while (*parts && !strstr(line, *parts))
        parts++;
    return *parts != NULL;
}

static uint64_t hash_of_place(const char *line)
{
    const struct mem_mark mark = mem_mark();
    const struct source_place place = source_place_of(line);
    const uint64_t hash = hash_string(HASH_START + place.line, place.path ? place.path : line);
    mem_release(mark);
    return hash;
}

struct error_tally errors_of(const struct attempt *attempt)
{
    static const char *const errors[] = {": error", " error C", "ptxas error", "; error ", NULL};
    static const char *const links[] = {"undefined reference", "undefined symbol",
                                        "Undefined reference", "multiple definition", NULL};
    static const char *const stops[] = {
        "fatal", "atastrophic", "#error", "Error limit reached", "compilation terminated", NULL};
    const struct journal *journal = &attempt->journal;
    struct error_tally tally = {
        .stage = journal->failures.count ? journal->failures.at[0].stage.kind : STAGE_NVCC,
        .whole = true};
    if (attempt->verdict.kind == VERDICT_SUCCESS)
        return tally;
    uint64_t last_place = 0;
    struct output_reader reader = {.output = &attempt->output};
    for (const char *line; (line = output_next_line(&reader));) {
        if (line_is_echoed_source(line) || str_starts(line, "collect2"))
            continue;
        /* A host compiler's call has no stages, but its link still comes after its compile. */
        if (has_any(line, links) && !journal->failures.count)
            tally.stage = STAGE_NVLINK;
        if (has_any(line, errors) || has_any(line, links)) {
            tally.count++;
            const uint64_t place = hash_of_place(line);
            tally.places += place == last_place ? 0 : place;
            last_place = place;
        }
        tally.whole = tally.whole && !has_any(line, stops) && !strstr(line, "cannot find -l");
    }
    tally.whole = tally.whole && tally.count;
    return tally;
}

static bool is_in_force(const struct firing *firing, const struct plan *plan)
{
    LIST_EACH (const struct change, change, &plan->changes)
        if (str_equal(change->rule, firing->rule->name))
            return !firing->withdrawn;
    return !firing->withdrawn && words_contain(&plan->stage_edits, firing->rule->name);
}

static bool is_in_pack(const char *path, const char *pack)
{
    return str_starts(path, path_with_slashes(path_join(pack, "include/")));
}

static bool is_ours(const struct plan_input *input, const char *line)
{
    const struct mem_mark mark = mem_mark();
    const char *path = path_with_slashes(line);
    bool ours = false;
    const struct rule *last = NULL;
    LIST_EACH (const struct firing, firing, &input->evidence.firings) {
        if (firing->rule == last)
            continue;
        last = firing->rule;
        ours |= is_in_pack(path, last->pack);
        if (last->origin == RULES_USERS && rule_does(last, ACTION_INCLUDE))
            WORDS_EACH (pack, &input->rules->shipped_packs)
                ours |= is_in_pack(path, *pack);
    }
    mem_release(mark);
    return ours;
}

/* The path of the earlier definition, where the front end or gcc names one for a clash. */
static const char *rival_in(const char *line)
{
    const char *earlier = strstr(line, "(previous definition at line ");
    if (earlier && strstr(earlier, " of "))
        return strstr(earlier, " of ") + strlen(" of ");
    return strstr(line, ": note: ") && strstr(line, "previous") ? line : NULL;
}

/* The first line that reports an error in a repair's header, starting at the path; or NULL. */
static const char *faulty_header(const struct plan_input *input, const struct output *output)
{
    struct output_reader reader = {.output = output};
    for (const char *line; (line = output_next_line(&reader));) {
        if (strstr(line, ": error") && is_ours(input, line))
            return str_copy(path_with_slashes(line));
        const char *rival = rival_in(line);
        if (rival && is_ours(input, rival))
            return str_copy(path_with_slashes(rival));
    }
    return NULL;
}

enum blame { BLAME_NONE, BLAME_POSSIBLE, BLAME_LIKELY };

/* texture.h brings in texture/binding.h, and a folder brings in all that it holds. */
static enum blame blame_of(const struct rule *rule, const char *header)
{
    enum blame blame = BLAME_NONE;
    LIST_EACH (const struct action, action, &rule->actions) {
        WORDS_EACH (operand, &action->operands) {
            const char *inside = action->kind == ACTION_INCLUDE ? str_format("include/%s", *operand)
                                                                : str_after(*operand, "${pack}/");
            if (inside &&
                str_starts(header, path_with_slashes(path_join(
                                       rule->pack, str_slice(inside, strcspn(inside, "."))))))
                return BLAME_LIKELY;
            if (inside)
                blame = BLAME_POSSIBLE;
        }
    }
    return blame;
}

static bool withdraw_tentative(const struct firings *firings, const struct plan *plan)
{
    bool any = false;
    LIST_EACH (struct firing, firing, firings)
        if (firing->rule->tentative && is_in_force(firing, plan))
            any = firing->withdrawn = true;
    return any;
}

static bool withdraw_faulty(const struct plan_input *input, const struct plan *plan,
                            const struct output *output)
{
    const char *header = faulty_header(input, output);
    const struct rule *culprit = NULL;
    enum blame most = BLAME_POSSIBLE;
    LIST_EACH (const struct firing, firing, &input->evidence.firings) {
        if (header && is_in_force(firing, plan) && blame_of(firing->rule, header) >= most) {
            most = blame_of(firing->rule, header);
            culprit = firing->rule;
        }
    }
    LIST_EACH (struct firing, firing, &input->evidence.firings)
        firing->withdrawn = firing->withdrawn || firing->rule == culprit;
    return culprit != NULL;
}

/* A C++ header that is forced into a call with a C file is not found, which ends the call. */
static bool withdraw_unfound(const struct firings *firings, const struct plan *plan,
                             const struct output *output)
{
    const char *header = NULL;
    struct output_reader reader = {.output = output};
    for (const char *line; !header && (line = output_next_line(&reader));) {
        const char *rest = str_after(line, "<command-line>: fatal error: ");
        header = rest ? str_slice(rest, strcspn(rest, ":")) : NULL;
    }
    bool any = false;
    LIST_EACH (struct firing, firing, firings)
        LIST_EACH (const struct action, action, &firing->rule->actions)
            if (header && words_contain(&action->operands, header) && is_in_force(firing, plan))
                any = firing->withdrawn = true;
    return any;
}

/* Errors that were hidden by a missing header or an earlier stage are not caused by a repair. */
static bool made_it_worse(const struct firing *firing, struct error_tally left)
{
    const struct error_tally found = firing->errors_found;
    /* A repair that fixed nothing has only changed the wording of the errors. */
    const bool worse = left.count > found.count || left.places == found.places;
    return found.whole && (!found.count || (found.stage == left.stage && worse));
}

static bool withdraw_worsening(const struct firings *firings, const struct plan *plan,
                               struct error_tally left)
{
    const struct firing *latest = NULL;
    LIST_EACH (const struct firing, firing, firings)
        if (made_it_worse(firing, left) && is_in_force(firing, plan))
            latest = firing;
    LIST_EACH (struct firing, firing, firings)
        if (latest && made_it_worse(firing, left) && is_in_force(firing, plan) &&
            firing->errors_found.count == latest->errors_found.count)
            firing->withdrawn = true;
    return latest != NULL;
}

bool withdraw_repairs(struct plan_input *input, const struct plan *plan,
                      const struct attempt *attempt)
{
    const struct firings *firings = &input->evidence.firings;
    /* Under a lower standard, our headers may fail even though they are correct. */
    return firings->count &&
           (withdraw_tentative(firings, plan) || withdraw_faulty(input, plan, &attempt->output) ||
            withdraw_unfound(firings, plan, &attempt->output) ||
            withdraw_worsening(firings, plan, errors_of(attempt)));
}
