#include "wrapper/base/json.h"
#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"

static void print_rule(const struct rule *rule, bool as_json)
{
    if (!as_json) {
        print("%s%s  (%s)\n    %s\n", rule->name, rule->skipped ? ", skipped" : "",
              ini_place_name(rule->place), rule->reason);
        if (rule->fix)
            print("    Permanent fix: %s\n", rule->fix);
        return;
    }
    struct words actions = {0};
    LIST_EACH (const struct action, action, &rule->actions)
        words_add(&actions, action_name(action->kind));
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "name", rule->name);
    json_string(&json, "reason", rule->reason);
    json_string(&json, "fix", rule->fix);
    json_words(&json, "actions", &actions);
    json_bool(&json, "skipped", rule->skipped);
    json_string(&json, "place", ini_place_name(rule->place));
    json_end_object(&json);
    print_json(json.data);
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    if (!subcommand_context(&context))
        return EXIT_UNUSABLE;
    const struct rules *advice = context_advice(&context);
    WORDS_EACH (name, &request->operands) {
        if (!rules_find(&context.rules, *name) && !rules_find(advice, *name)) {
            say_error("there is no rule `%s`", *name);
            return EXIT_UNUSABLE;
        }
    }
    struct rule_list all = rules_select(&context.rules, RULES_ALL);
    const struct rule_list more = rules_select(advice, RULES_ALL);
    LIST_EACH (const struct rule *const, rule, &more)
        if (!rules_find(&context.rules, (*rule)->name))
            LIST_PUSH(&all, *rule);
    LIST_EACH (const struct rule *const, rule, &all)
        if (!request->operands.count || words_contain(&request->operands, (*rule)->name))
            print_rule(*rule, request->json);
    return EXIT_FINE;
}

const struct subcommand rules_command = {
    .name = "rules",
    .synopsis = "[--json] [NAME...]",
    .summary = "List the rules, with their reasons",
    .details = "NVCC_SAFE_SKIP=NAME turns one off.\n",
    .switches = "--json",
    .most_operands = ANY_NUMBER,
    .run = run,
};
