#include "wrapper/call/findings.h"

#include "rules/sources.h"
#include "wrapper/base/file.h"
#include "wrapper/call/attempt.h"
#include "wrapper/edit/edit.h"

#include <string.h>

void findings_record(const struct findings *findings, const struct rules *rules,
                     struct changes *changes, struct changes *warnings)
{
    const struct journal journal = {.findings = *findings};
    const bool lost_guard = journal_has(&journal, FINDING_WITHDRAWN, RULE_GUARD);
    LIST_EACH (const struct finding, finding, findings) {
        const struct rule *rule = rules_find(rules, finding->rule);
        if (lost_guard && str_among(finding->rule, RULE_GUARD " " RULE_LAUNCH_REGISTERS))
            continue;
        if (rule && finding->kind == FINDING_CHANGE)
            changes_add(changes, rule, finding_describe(finding));
        else if (rule && finding->kind == FINDING_WARNING)
            LIST_PUSH(warnings, (struct change){
                                    rule->name, finding_describe(finding), rule->reason, rule->fix,
                                    finding->place.file.size ? place_file(finding->place) : NULL,
                                    finding->place.line});
    }
}

/* The inverse of finding_describe(). */
static struct finding warning_from(const char *rule, const char *described)
{
    const char *colon = strstr(described, ": ");
    const char *where = colon ? str_slice(described, (size_t)(colon - described)) : "";
    struct source_place place = source_place_of(str_format("%s: ", where));
    if (!place.path && file_exists(where))
        place.path = where;
    if (!colon || !place.path)
        return (struct finding){FINDING_WARNING, rule, .words = described};
    return (struct finding){
        FINDING_WARNING, rule, {slice_of(place.path), (unsigned)place.line}, colon + strlen(": ")};
}

struct findings findings_replayed(const struct output *output)
{
    struct findings findings = {0};
    struct output_reader reader = {.output = output};
    for (const char *line; (line = output_next_line(&reader));) {
        const char *message = str_after(line, "nvcc-safe: warning: ");
        const char *bracket = message ? strrchr(message, '[') : NULL;
        if (!bracket || bracket == message || !str_ends(message, "]"))
            continue;
        LIST_PUSH(&findings, warning_from(str_slice(bracket + 1, strlen(bracket) - strlen("[]")),
                                          str_slice(message, (size_t)(bracket - 1 - message))));
    }
    return findings;
}

bool findings_of_trial(const struct call *call, const struct plan *plan, struct findings *findings)
{
    const struct unit *unit = &plan->unit;
    if (!unit->has_cuda_source || unit->sources.count != 1 || !plan->stage_edits.count ||
        file_info(unit->sources.at[0]).kind != FILE_REGULAR)
        return false;
    struct plan trial = *plan;
    trial.command = command_copy(&plan->command);
    command_open_groups(&trial.command, GROUP_VARIABLE);
    command_drop_options(&trial.command, OPTION_PHASE | OPTION_SIDE_EFFECT);
    LIST_EACH (struct argument, argument, &trial.command.arguments)
        if (argument->kind == ARGUMENT_INPUT && !str_equal(argument->name, unit->sources.at[0]))
            command_drop(&trial.command, argument);
    command_settle(&trial.command);
    const char *output = file_temporary_name(".o");
    const struct words words = WORDS(unit->relocatable ? "-dc" : "-c", "-o", output);
    command_append(&trial.command, &words);
    trial.unit = unit_describe(&trial.command, &call->input.surroundings);
    trial.launcher = LAUNCHER_NONE;
    /* The object is thrown away, so nothing has to be made ready for it. */
    trial.facts.tells_ptx_version = true;
    trial.facts.derivations.count = 0;
    if (trial.facts.retargeting == RETARGETING_UNTRIED)
        trial.facts.retargeting = RETARGETING_WORKS;

    struct attempt attempt = attempt_run(call, &trial, NULL);
    output_discard(&attempt.output);
    outputs_discard(&attempt.outputs);
    *findings = attempt.journal.findings;
    return attempt.verdict.kind == VERDICT_SUCCESS;
}
