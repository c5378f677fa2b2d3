#include "wrapper/base/json.h"
#include "wrapper/base/say.h"
#include "wrapper/call/announce.h"
#include "wrapper/call/findings.h"
#include "wrapper/commands/commands.h"
#include "wrapper/plan/age.h"
#include "wrapper/shim/journal.h"

static const char *const age_names[] = {
    [AGE_UNKNOWN] = "unknown", [AGE_OLD] = "old", [AGE_MODERN] = "modern"};

static void print_changes(const char *title, const struct changes *changes)
{
    if (changes->count)
        print("\n%s:\n", title);
    LIST_EACH (const struct change, change, changes) {
        print("  %s\n", change_describe(change));
        if (change->fix)
            print("    Permanent fix: %s\n", change->fix);
    }
}

static void print_as_text(const struct call *call, const struct plan *plan,
                          const struct words *argv)
{
    const struct words gpus = gpus_names(&plan->wanted);
    print("Compiler: %s (%s)\n", call->compiler.path,
          toolkit_is_known(&call->toolkit)
              ? str_format("CUDA %s", version_name(call->toolkit.version))
              : "it does not behave like nvcc");
    print("Wanted GPUs: %s\n", gpus.count ? words_join(&gpus, ", ") : "none");
    const struct age_verdict age = age_of(&call->input);
    if (plan->unit.sources.count)
        print("Age of the code: %s%s%s\n", age_names[age.age], age.reasons.count ? ", as " : "",
              words_join(&age.reasons, ", and "));
    print_changes("Changes", &plan->changes);
    print_changes("Warnings", &plan->warnings);
    print_changes("Left for nvcc to refuse", &plan->refusals);
    if (plan->command.opaque)
        print("\nPart of the command cannot be read (an options file, a quote or a missing "
              "value).\n");
    if (plan->environment.count)
        print("\nIt would set:\n  %s\n", words_join(&plan->environment, "\n  "));
    print("\n%s:\n  %s\n",
          plan->command.edited || plan->environment.count ? "It would run"
          : plan->changes.count ? "With those changes inside its stages, it would run"
                                : "No change. It would run",
          words_quote(argv));
    print("\n"
          "Repairs that depend on compiler errors are not known until it runs; `nvcc-safe log`\n"
          "lists them afterwards.\n");
}

static void print_as_json(const struct call *call, const struct plan *plan,
                          const struct words *argv)
{
    const struct words gpus = gpus_names(&plan->wanted);
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_words(&json, "argv", argv);
    json_words(&json, "environment", &plan->environment);
    json_string(&json, "toolkit",
                toolkit_is_known(&call->toolkit) ? version_name(call->toolkit.version) : NULL);
    json_words(&json, "gpus", &gpus);
    const struct age_verdict age = age_of(&call->input);
    json_string(&json, "age", age_names[age.age]);
    json_words(&json, "age_reasons", &age.reasons);
    changes_to_json(&json, "changes", &plan->changes);
    changes_to_json(&json, "warnings", &plan->warnings);
    changes_to_json(&json, "refusals", &plan->refusals);
    json_end_object(&json);
    print_json(json.data);
}

static void add_what_the_code_shows(const struct call *call, struct plan *plan)
{
    struct journal found = {0};
    if (!findings_of_trial(call, plan, &found.findings))
        return;
    struct changes kept = {0};
    LIST_EACH (const struct change, change, &plan->changes)
        if (!journal_has(&found, FINDING_WITHDRAWN, change->rule))
            LIST_PUSH(&kept, *change);
    plan->changes = kept;
    findings_record(&found.findings, &call->context.rules, &plan->changes, &plan->warnings);
}

static enum exit_status run(const struct request *request)
{
    const struct invocation invocation = invocation_of("nvcc-safe", &request->operands);
    struct call call;
    const char *error = NULL;
    if (!call_begin(&call, &invocation, &error) || !call_prepare(&call, &error)) {
        say_error("%s", error);
        return EXIT_UNUSABLE;
    }
    struct plan plan = call_plan(&call);
    add_what_the_code_shows(&call, &plan);
    announce_troubles(&call.context, NULL);
    struct words argv = WORDS(call.compiler.path);
    const struct words words = command_words(&plan.command);
    words_extend(&argv, &words);
    (request->json ? print_as_json : print_as_text)(&call, &plan, &argv);
    return EXIT_FINE;
}

const struct subcommand explain_command = {
    .name = "explain",
    .synopsis = "[--json] -- ARGS",
    .summary = "Show what would change in an nvcc command, and why",
    .details = "It writes none of the build's files. If the command has one CUDA source, that is "
               "compiled\n"
               "into the temporary folder to find what its kernels need.\n",
    .switches = "--json",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .takes_command = true,
    .run = run,
};
