/*
 * On sm_1x every instruction read shared memory afresh, so `a[t] += a[t + 16]; a[t] += a[t + 8];
 * ...` needed no `volatile`. Today's compiler loads all at once and stores once. A fence for the
 * block round each step stops that, whatever the elements' type, and its mark asks for lock-step.
 */
#include "wrapper/edit/repairs/repairs.h"
#include "wrapper/ptx/exchanges.h"

#define SETTLE                                                                                     \
    "__extension__({ __asm__ volatile(\"" PTX_MARK_PREFIX MARK_REDUCTION_STEP                      \
    " */\"); __threadfence_block(); })"

/* Longer statements and functions' heads are not looked into, which keeps the time linear. */
enum { LONGEST = 120 };

/* `ARRAY[INDEX] = ...;`, by the indices of its tokens. */
struct step {
    size_t start, close, end;
    struct slice distance; /* of an ARRAY[INDEX + DISTANCE] in it or shortly before, or empty */
};

struct function {
    const struct tokens *tokens;
    size_t body;
    bool is_modern;
    struct map names;
    struct LIST(unsigned) traits; /* by the number of a name */
};

enum name_trait {
    NAME_IS_THREAD = 1,
    NAME_IS_VOLATILE = 2,
    NAME_IS_PRIVATE_ARRAY = 4,
    NAME_HALVES = 8,
    NAME_IS_SHARED = 16
};

static unsigned *traits_of(struct function *function, const struct token *name)
{
    const size_t number = map_number(&function->names, 0, slice_string(name->text));
    if (number == function->traits.count)
        LIST_PUSH(&function->traits, 0);
    return &function->traits.at[number];
}

static bool same_tokens(const struct tokens *tokens, size_t first, size_t second, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (second + i >= tokens->count ||
            !slice_equal(tokens->at[first + i].text, tokens->at[second + i].text))
            return false;
    return true;
}

static size_t find_ahead(const struct tokens *tokens, size_t from, const char *list)
{
    for (size_t i = from; i < tokens->count && i < from + LONGEST; i++)
        if (token_among(&tokens->at[i], list))
            return i;
    return from;
}

/* If the tokens from `from` on are the step's element with a term added to one subscript, that
 * term. */
static struct slice distance_at(const struct tokens *tokens, const struct step *step, size_t from)
{
    const struct token *at = tokens->at;
    size_t same = 0;
    while (step->start + same <= step->close &&
           same_tokens(tokens, step->start + same, from + same, 1))
        same++;
    const size_t sign = from + same;
    if (sign >= step->end || step->start + same > step->close ||
        !token_is(&at[step->start + same], "]") || !token_among(&at[sign], "+ - ^"))
        return (struct slice){0};
    const size_t close = find_ahead(tokens, sign, "] [ ;");
    if (close < sign + 2 ||
        !same_tokens(tokens, step->start + same, close, step->close + 1 - step->start - same))
        return (struct slice){0};
    return slice_between(at[sign + 1].text.at, slice_end(at[close - 1].text).at);
}

static bool step_at(const struct tokens *tokens, size_t start, size_t earliest, struct step *step)
{
    const struct token *at = tokens->at;
    if (at[start].kind != TOKEN_NAME || start + 1 == tokens->count ||
        !token_among(&at[start + 1], "[ . ->") || !token_among(&at[start - 1], "; { } ) else"))
        return false;
    const size_t sign = find_ahead(tokens, start, "= += -= *= |= &= ^= ;");
    *step = (struct step){start, sign, find_ahead(tokens, sign, "; { }"), {0}};
    while (step->close > start && !token_is(&at[step->close], "]"))
        step->close--;
    if (step->close == start || sign == step->end || !token_is(&at[step->end], ";"))
        return false;
    for (size_t i = step->end; i-- > earliest && i + LONGEST > start && !step->distance.size;)
        step->distance = distance_at(tokens, step, i);
    return true;
}

/* Neighbouring lanes are then at neighbouring elements, so a product with a number is not it. */
static bool mentions_thread(struct function *function, size_t from, size_t to)
{
    const struct token *at = function->tokens->at;
    for (size_t i = from; i < to; i++) {
        const size_t after = i + (token_is(&at[i], "threadIdx") ? 3 : 1);
        const bool scaled =
            token_is(&at[i - 1], "*") || (after < to && token_among(&at[after], "* <<"));
        if (at[i].kind == TOKEN_NAME && !scaled &&
            (after > i + 1 || (*traits_of(function, &at[i]) & NAME_IS_THREAD)))
            return true;
    }
    return false;
}

static bool halves(const struct token *name, size_t left)
{
    return (left > 2 && (token_among(&name[1], ">>= <<=") ||
                         (token_among(&name[1], "/= *=") && token_is(&name[2], "2")))) ||
           (left > 4 && token_is(&name[1], "=") && slice_equal(name->text, name[2].text) &&
            token_among(&name[3], "/ * > <<"));
}

static void read_names(struct function *function, bool is_kernel)
{
    const struct tokens *tokens = function->tokens;
    unsigned declared = 0;
    bool shared = false;
    for (size_t i = 1; i + 1 < tokens->count; i++) {
        const struct token *token = &tokens->at[i];
        if (token_among(token, i < function->body ? ", ;" : "; { }")) {
            declared = 0;
            shared = false;
        }
        declared |= token_is(token, "volatile") ? NAME_IS_VOLATILE : 0;
        shared |= token_is(token, "shared");
        if (token->kind != TOKEN_NAME)
            continue;
        const bool is_declared = token[-1].kind == TOKEN_NAME || token_among(&token[-1], "* & >");
        unsigned traits = is_declared && token_among(&token[1], "= [ , ) ;") ? declared : 0;
        if (token_is(&token[1], "=")) {
            traits |=
                mentions_thread(function, i + 2, find_ahead(tokens, i, "; ,")) ? NAME_IS_THREAD : 0;
            declared = 0;
        }
        if (i < function->body && !is_kernel && token_among(&token[1], ", )") &&
            !token_is(&token[-1], "*"))
            traits |= NAME_IS_THREAD;
        if (i > function->body && !shared && token[-1].kind == TOKEN_NAME &&
            !token_among(&token[-1], "else return") && token_is(&token[1], "["))
            traits |= NAME_IS_PRIVATE_ARRAY;
        traits |= shared && token_is(&token[1], "[") ? NAME_IS_SHARED : 0;
        *traits_of(function, token) |=
            traits | (halves(token, tokens->count - i) ? NAME_HALVES : 0);
    }
}

static bool is_between_lanes(struct function *function, const struct step *step)
{
    const struct token *at = function->tokens->at;
    return !(*traits_of(function, &at[step->start]) & (NAME_IS_VOLATILE | NAME_IS_PRIVATE_ARRAY)) &&
           mentions_thread(function, step->start + 1, step->close);
}

/* Any call may hold a barrier. A fence is none, and one for `distance > 32` alone leaves out the
 * warp's steps. */
static bool may_synchronise(const struct tokens *tokens, size_t index)
{
    const struct token *token = &tokens->at[index];
    if (token->kind != TOKEN_NAME || index + 1 == tokens->count ||
        slice_starts(token->text, "__threadfence"))
        return false;
    if (index > 3 && token_is(&token[-1], ")") && token_among(&token[-2], "16 32 warpSize") &&
        token_among(&token[-3], "> >="))
        return false;
    return token_among(token, "asm __asm__") ||
           (token_is(&token[1], "(") &&
            !token_among(token, "if for while sizeof min max fminf fmaxf"));
}

/* How surely some steps are between lanes. */
enum likeness { LIKE_NOTHING, LIKE_A_TREE, LIKE_A_WARP };

/* Of a loop with no barrier in it that halves or doubles the distance. */
static enum likeness likeness_of_loop(struct function *function, const struct step *step)
{
    const struct tokens *tokens = function->tokens;
    if (!step->distance.size ||
        !(*traits_of(function, &(struct token){.text = step->distance}) & NAME_HALVES))
        return LIKE_NOTHING;
    size_t loop = step->start;
    while (loop > function->body && step->start - loop < LONGEST &&
           !token_among(&tokens->at[loop], "for while"))
        loop--;
    if (!token_among(&tokens->at[loop], "for while"))
        return LIKE_NOTHING;
    const size_t head_end = tokens_closing(tokens, loop + 1);
    const size_t first =
        head_end < step->start ? find_ahead(tokens, head_end, "{ ;") : tokens->count;
    const size_t end = first < tokens->count && token_is(&tokens->at[first], "{")
                           ? tokens_closing(tokens, first)
                           : first;
    bool steered = false;
    bool spans_warp = false;
    for (size_t i = loop; i < end && i < tokens->count; i++) {
        steered |= i < head_end && slice_equal(tokens->at[i].text, step->distance);
        spans_warp |= i < head_end && token_among(&tokens->at[i], "16 32 warpSize blockDim");
        if (i > head_end && (i < step->start || i > step->end) && may_synchronise(tokens, i))
            return LIKE_NOTHING;
    }
    return !steered || end < step->end || end >= tokens->count ? LIKE_NOTHING
           : spans_warp                                        ? LIKE_A_WARP
                                                               : LIKE_A_TREE;
}

static enum likeness likeness_of_pair(const struct tokens *tokens, const struct step *earlier,
                                      const struct step *step)
{
    uint64_t a = 0;
    uint64_t b = 0;
    if (!same_tokens(tokens, earlier->start, step->start, earlier->close - earlier->start))
        return LIKE_NOTHING;
    if (!slice_to_number(earlier->distance, &a) || !slice_to_number(step->distance, &b))
        return slice_contains(earlier->distance, "/") && slice_contains(step->distance, "/")
                   ? LIKE_A_TREE
                   : LIKE_NOTHING;
    if ((a != 2 * b && b != 2 * a) || a + b >= 2 * (uint64_t)WARP_LANES)
        return LIKE_NOTHING;
    return a == WARP_LANES / 2 || b == WARP_LANES / 2 ? LIKE_A_WARP : LIKE_A_TREE;
}

struct steps LIST(struct step);

static void settle(const struct tokens *tokens, const struct steps *steps, struct results *results)
{
    /* From the last, as a later insertion at one place goes in front. */
    for (size_t i = steps->count; i-- > 0;) {
        results_replace(results, RULE_WARP_REDUCTION,
                        slice_start(tokens->at[steps->at[i].end].text), ", " SETTLE);
        results_replace(results, RULE_WARP_REDUCTION,
                        slice_start(tokens->at[steps->at[i].start].text), SETTLE ", ");
    }
}

static void repair_function(struct function *function, bool is_kernel, struct results *results)
{
    enum { MOST_ARRAYS = 16 };
    const struct tokens *tokens = function->tokens;
    struct steps run = {0}; /* with no barrier between them */
    bool reduces = false;
    size_t earliest = function->body;
    for (size_t i = function->body + 1; i < tokens->count; i++) {
        struct step step;
        if (step_at(tokens, i, earliest, &step)) {
            if (!function->traits.count)
                read_names(function, is_kernel);
            if (!is_between_lanes(function, &step))
                continue;
            /* A thread may fold a row of its own in any other memory. */
            const bool shared = *traits_of(function, &tokens->at[i]) & NAME_IS_SHARED;
            if (!shared && function->is_modern)
                continue;
            const enum likeness enough = shared && !function->is_modern ? LIKE_A_TREE : LIKE_A_WARP;
            reduces |= likeness_of_loop(function, &step) >= enough;
            for (size_t k = run.count; k-- > 0 && run.count - k <= MOST_ARRAYS;)
                reduces |= likeness_of_pair(tokens, &run.at[k], &step) >= enough;
            LIST_PUSH(&run, step);
            i = step.end;
        } else if (may_synchronise(tokens, i) || i + 1 == tokens->count) {
            if (reduces)
                settle(tokens, &run, results);
            earliest = i;
            run.count = 0;
            reduces = false;
        }
    }
}

static bool head_has(const struct function *function, const char *list)
{
    for (size_t i = 0; i < function->body; i++)
        if (token_among(&function->tokens->at[i], list))
            return true;
    return false;
}

void repair_warp_reductions(struct edit_subject *subject, struct results *results)
{
    struct source_reader reader = {.source = &subject->source};
    struct tokens tokens = {0};
    for (size_t body; source_next_declaration(&reader, &tokens, &body);) {
        struct function function = {
            .tokens = &tokens, .body = body, .is_modern = subject->facts->modern};
        if (head_has(&function, "global device") && !head_has(&function, "constexpr"))
            repair_function(&function, head_has(&function, "global"), results);
    }
}

/* Only the steps that were compiled in count. Those that the source did not show, the PTX may. */
void report_warp_reductions(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        size_t index = NOWHERE;
        for (size_t i = function->statements.count, count = 0; i-- > 0;) {
            if (function->statements.at[i].op != PTX_MARK ||
                !slice_is(function->statements.at[i].opcode, MARK_REDUCTION_STEP))
                continue;
            index = i;
            if (++count <= MOST_PLACES)
                results_place(results, RULE_WARP_REDUCTION,
                              subject_place(subject, (struct spot){function, i}), "");
        }
        if (index != NOWHERE) {
            results_change(results, RULE_WARP_REDUCTION,
                           subject_place(subject, (struct spot){function, index}),
                           "made each step of a warp's reduction go through memory");
        } else if (!ptx_is_library_code(function) && ptx_may_exchange(function, SUSPECT_SURE) &&
                   !subject_knows_volta(subject) &&
                   (index = exchange_find_collapsed(subject_study(subject, function))) != NOWHERE) {
            results_warn(results, RULE_WARP_REDUCTION,
                         subject_place(subject, (struct spot){function, index}),
                         str_format("%s seems to pass data between the lanes of a warp, and the "
                                    "compiler has merged the steps, so the result will be wrong. "
                                    "Make the pointer to shared memory volatile",
                                    subject_function_name(subject, function)));
        }
    }
}
