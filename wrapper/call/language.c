#include "wrapper/call/language.h"

#include "wrapper/base/system.h"

#include <string.h>

/* As gettext chooses: LANGUAGE is a list that counts in any locale but C. */
static bool messages_may_be_translated(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    const char *locale = NULL;
    for (size_t i = 0; !locale && i < COUNT_OF(variables); i++)
        locale = system_env(variables[i]);
    if (platform.windows || !locale || str_among(locale, "C POSIX"))
        return false;
    const struct words languages =
        words_split(system_env("LANGUAGE") ? system_env("LANGUAGE") : locale, ":");
    WORDS_EACH (language, &languages)
        if (!str_among(str_slice(*language, strcspn(*language, "_.@")), "C POSIX en"))
            return true;
    return false;
}

/* NVIDIA's own stages print only English. */
static bool host_tool_may_have_failed(const struct attempt *attempt)
{
    LIST_EACH (const struct stage_failure, failure, &attempt->journal.failures) {
        const enum stage_kind kind = failure->stage.kind;
        if (kind < STAGE_CUDAFE || kind > STAGE_NVLINK)
            return true;
    }
    return !attempt->journal.failures.count;
}

/* An option's name is never translated, so most warnings cost no second compile. */
static bool has_warning_for_rules(const struct call *call, const struct output *output)
{
    const bool any_may_count = call->context.settings.rule_files.count > 0;
    struct output_reader reader = {.output = output};
    for (const char *line; (line = output_next_line(&reader));)
        if (!line_is_echoed_source(line) && !strstr(line, ": warning: ") &&
            (str_ends(line, "[-Wreturn-type]") ||
             str_ends(line, "[-Wimplicit-function-declaration]") ||
             (any_may_count && strstr(line, " [-W"))))
            return true;
    return false;
}

static bool needs_english(const struct call *call, const struct attempt *attempt)
{
    if (attempt->output.released || attempt->journal.users_program_started ||
        attempt->verdict.kind == VERDICT_STOPPED || !messages_may_be_translated())
        return false;
    return (attempt->verdict.kind == VERDICT_ORDINARY && host_tool_may_have_failed(attempt)) ||
           has_warning_for_rules(call, &attempt->output);
}

static const char *exchange_variable(const char *name, const char *value)
{
    const char *before = system_env(name) ? str_copy(system_env(name)) : NULL;
    system_set_env(name, value);
    return before;
}

struct attempt language_run(const struct compiler_kind *kind, const struct call *call,
                            const struct plan *plan, const struct text *input)
{
    struct attempt first = kind->run(call, plan, input);
    if (!needs_english(call, &first))
        return first;

    outputs_discard(&first.outputs);
    /* LANGUAGE outranks even LC_ALL, and keeps the character set. ccache's key has LC_MESSAGES. */
    const char *language = exchange_variable("LANGUAGE", "C");
    const char *messages = exchange_variable("LC_MESSAGES", "C");
    struct attempt english = kind->run(call, plan, input);
    system_set_env("LANGUAGE", language);
    system_set_env("LC_MESSAGES", messages);

    english.runs += first.runs;
    LIST_EACH (const struct crash, crash, &first.crashes)
        LIST_PUSH(&english.crashes, *crash);
    if (english.end.status == first.end.status && !english.output.released)
        english.translated = mem_copy(&first.output, sizeof first.output);
    else
        output_discard(&first.output);
    return english;
}

void language_restore(struct attempt *attempt)
{
    if (!attempt->translated)
        return;
    output_discard(&attempt->output);
    attempt->output = *attempt->translated;
    attempt->translated = NULL;
}
