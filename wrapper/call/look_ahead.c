#include "wrapper/call/look_ahead.h"

#include "rules/foreseen_errors.h"
#include "rules/foresight.h"
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/call/learn.h"
#include "wrapper/call/query.h"
#include "wrapper/survey/build.h"

#include <string.h>

enum { PREPROCESSED_LIMIT = 256 << 20, MOST_QUERIES = 20 };

static const char *build_key(const struct call *call)
{
    return str_format("repaired build %s", build_project(call->input.surroundings.cwd));
}

static bool build_needed_repairs(const struct call *call)
{
    const char *build = cache_recall(call->context.cache, build_key(call));
    return build && str_equal(build, build_identity());
}

void look_ahead_inform_build(const struct call *call)
{
    if (remembered_has_news(call) && build_identity() && !build_needed_repairs(call))
        cache_remember(call->context.cache, build_key(call), build_identity());
}

static bool has_host_flag(const struct command *command, const char *part)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (argument_is(argument, "-Xcompiler") && argument->value && strstr(argument->value, part))
            return true;
    return false;
}

/* C, and gcc's -fpermissive, let an undeclared function pass. */
static bool is_strict_cxx(const struct plan *plan)
{
    LIST_EACH (const struct argument, argument, &plan->command.arguments)
        if (str_starts(argument->name, "-x") || strstr(argument_spelling(argument), "-fpermissive"))
            return false;
    return str_among(path_extension(plan->unit.sources.at[0]), ".cpp .cc .cxx");
}

static bool can_look(const struct call *call, const struct plan *plan)
{
    /* The host compiler would write such files for the query too, and under other names. */
    const bool leaves_files =
        has_host_flag(&plan->command, "-M") || has_host_flag(&plan->command, "-save-temps") ||
        (call->input.driver != DRIVER_NVCC && command_has(&plan->command, "-save-temps"));
    return call->input.driver != DRIVER_HOST && !call->project_is_assumed &&
           plan->unit.sources.count == 1 && (plan->unit.has_cuda_source || is_strict_cxx(plan)) &&
           call->circumstances.age != AGE_MODERN && !command_has(&plan->command, "-dryrun") &&
           !leaves_files && !plan->refusals.count &&
           rules_enabled(&call->context.rules, RULE_LOOK_AHEAD);
}

/* Thrust 3 stops at an #error before C++17, so a first attempt would only be a slower look. */
static bool is_too_early_for_thrust(const struct call *call, const struct plan *plan)
{
    enum { THRUST_3 = 300000 };
    const char *standard = command_value(&plan->command, "-std");
    int64_t version = 0;
    return standard && str_among(standard, "c++03 c++11 c++14") && call->toolkit.thrust_version &&
           str_to_number(call->toolkit.thrust_version, &version) && version >= THRUST_3;
}

static bool is_worth_it(const struct call *call, const struct plan *plan,
                        const struct rule_list *rules)
{
    const enum hint hint =
        rules->count ? rules_hinted_at(rules, call->input.inquiry, &call->command, &plan->unit)
                     : HINT_NONE;
    if (hint != HINT_FAINT)
        return hint == HINT_PLAIN;
    return call->circumstances.age == AGE_OLD || is_too_early_for_thrust(call, plan) ||
           build_needed_repairs(call);
}

/* Those of nvcc's first device pass, whose front end reads the host's code too. */
static struct words device_pass_options(const struct call *call, const struct plan *plan)
{
    const struct named_targets named = plan_named_targets(&plan->command, &call->input);
    struct arch lowest = {0};
    LIST_EACH (const struct target, target, &named.list)
        if (!lowest.number || target->from.number < lowest.number)
            lowest = target->from;
    return WORDS(str_format("-arch=%s", code_name((struct code){CODE_PTX, lowest})),
                 plan->unit.relocatable ? "-rdc=true" : NULL);
}

static struct process_end preprocess(const struct call *call, const struct plan *plan,
                                     struct text *unit, struct output *output)
{
    const char *path = file_temporary_name(".ii");
    struct words arguments = query_options(&plan->command, TARGETS_LEFT_OUT);
    const struct words pass =
        plan->unit.has_cuda_source ? device_pass_options(call, plan) : (struct words){0};
    const struct words question = WORDS("-E", "-o", path, plan->unit.sources.at[0]);
    /* One certain error is enough, and reading on through Thrust takes a tenth of a compile. */
    const struct words first_error_only = call->input.driver == DRIVER_NVCC
                                              ? WORDS("-Xcompiler", "-Wfatal-errors")
                                              : WORDS("-Wfatal-errors");
    words_extend(&arguments, &first_error_only);
    words_extend(&arguments, &pass);
    words_extend(&arguments, &question);
    const struct process process = compiler_query(&call->compiler, &arguments);
    const struct process_end end = helper_run(&process, output);
    if (process_succeeded(&end))
        (void)file_read(path, PREPROCESSED_LIMIT, unit);
    (void)file_remove(path);
    return end;
}

/* Any other failure may be the query's own. */
static bool is_certain(const struct output *errors)
{
    const char *text = output_head(errors, STREAM_ERR);
    return strstr(text, "No such file or directory") || strstr(text, "error: #error");
}

/* Returns whether the plan has changed. */
static bool learn_from(struct call *call, struct plan *plan, const struct output *errors)
{
    struct firings *firings = &call->input.evidence.firings;
    const size_t known = firings->count;
    const struct attempt foreseen = {.output = *errors, .verdict = {VERDICT_ORDINARY, ""}};
    if (!learn_repairs(&call->input, plan, &foreseen))
        return false;
    /* These are not all the errors, so a later attempt that has more was not made worse. */
    for (size_t i = known; i < firings->count; i++)
        firings->at[i].errors_found = (struct error_tally){0};
    const struct plan before = *plan;
    *plan = call_plan(call);
    return !plan_equal(&before, plan);
}

/* Without it, the compiler has other errors too, which rule out the repairs that would bring it in.
 */
static bool has_runtime_header(const struct words *headers)
{
    WORDS_EACH (header, headers)
        if (str_equal(path_name(*header), "cuda_runtime_api.h"))
            return true;
    return false;
}

static void read_signs(struct call *call, struct plan *plan, const struct rule_list *rules,
                       const struct source *source)
{
    struct signs signs = {0};
    LIST_EACH (const struct rule *const, rule, rules)
        signs_add_unless_excepted(&signs, &(*rule)->signs, source);
    const struct sure_errors sure = signs_sure_errors(&signs, source);
    const struct text errors = foreseen_errors_print(&sure);
    struct output output = {.captured = true};
    output_add(&output, STREAM_ERR, text_string(&errors), errors.size);
    if (!output.truncated)
        (void)learn_from(call, plan, &output);
    output_discard(&output);
}

bool look_ahead(struct call *call, struct plan *plan, struct remembered *memory)
{
    if (!memory->key || memory->known || !can_look(call, plan))
        return false;
    const char *in_vain = str_format("looked in vain, %s", memory->key);
    const struct rule_list rules = rules_with_signs(&call->context.rules);
    if (cache_recall(call->context.cache, in_vain) || !is_worth_it(call, plan, &rules))
        return false;

    const size_t known = call->input.evidence.firings.count;
    struct text unit = {0};
    bool again = true;
    for (int i = 0; again && i < MOST_QUERIES; i++) {
        struct output output = {0};
        const struct process_end end = preprocess(call, plan, &unit, &output);
        again = end.ending == ENDED_EXIT && end.status && is_certain(&output) &&
                learn_from(call, plan, &output);
        output_discard(&output);
    }
    const struct source source = source_open(&unit, plan->unit.sources.at[0]);
    memory->headers_looked_at = source_headers(&source);
    if (has_runtime_header(&memory->headers_looked_at))
        read_signs(call, plan, &rules, &source);
    memory->firings_after_look = call->input.evidence.firings.count;
    const bool learnt = memory->firings_after_look > known;
    if (unit.size && !learnt && !helpers_were_troubled())
        cache_remember(call->context.cache, in_vain, "yes");
    return learnt;
}
