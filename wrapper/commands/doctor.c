#include "wrapper/base/display.h"
#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"
#include "wrapper/diagnosis/checkup.h"

#include <stdio.h>

static const char *const health_names[HEALTH_COUNT] = {"ok", "note", "warning", "problem"};

/* Prints those from `first` on, and returns where to go on next time. */
static size_t print_new(const struct checkup *checkup, size_t first)
{
    enum { TEXT_COLUMN = 19 };
    static const enum tint tints[HEALTH_COUNT] = {TINT_GOOD, TINT_BOLD, TINT_DOUBTFUL, TINT_BAD};
    for (; first < checkup->observations.count; first++) {
        const struct observation *each = &checkup->observations.at[first];
        print_tinted(tints[each->health], str_format("%-7s", health_names[each->health]));
        print("  %-10s", each->topic);
        print_wrapped(TEXT_COLUMN, each->finding);
        if (each->fix) {
            print("%*s", TEXT_COLUMN, "");
            print_wrapped(TEXT_COLUMN,
                          str_format("Fix: %s%s", each->fix, each->command ? ":" : ""));
        }
        if (each->command)
            print("%*s  %s\n", TEXT_COLUMN, "", one_line(each->command));
    }
    (void)fflush(stdout);
    return first;
}

static void print_as_json(const struct checkup *checkup, const int64_t *counts)
{
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_number(&json, "problems", counts[HEALTH_PROBLEM]);
    json_number(&json, "warnings", counts[HEALTH_WARNING]);
    json_begin_array(&json, "checks");
    LIST_EACH (const struct observation, each, &checkup->observations) {
        json_begin_object(&json, NULL);
        json_string(&json, "topic", each->topic);
        json_string(&json, "status", health_names[each->health]);
        json_string(&json, "finding", each->finding);
        json_string(&json, "fix", each->fix);
        json_string(&json, "command", each->command);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    print_json(json.data);
}

static enum exit_status run(const struct request *request)
{
    static void (*const checks[])(struct checkup *) = {check_settings, check_folders,
                                                       check_toolkits, check_gpus, check_by_trial};
    const char *named = request->operands.count ? request->operands.at[0] : NULL;
    const char *folder = named && file_info(named).kind == FILE_FOLDER ? file_resolve(named) : NULL;
    if (named && !folder) {
        say_error("%s is not a folder; name the one that the build runs in", named);
        return EXIT_UNUSABLE;
    }
    struct checkup checkup = {0};
    size_t printed = 0;
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        checks[i](&checkup);
        printed = request->json ? 0 : print_new(&checkup, printed);
    }
    if (folder)
        check_build_folder(&checkup, folder);

    int64_t counts[HEALTH_COUNT] = {0};
    LIST_EACH (const struct observation, each, &checkup.observations)
        counts[each->health]++;
    if (request->json) {
        print_as_json(&checkup, counts);
    } else {
        (void)print_new(&checkup, printed);
        print("\n%s, %s.\n", counted(counts[HEALTH_PROBLEM], "problem"),
              counted(counts[HEALTH_WARNING], "warning"));
    }
    return counts[HEALTH_PROBLEM] ? EXIT_NEGATIVE : EXIT_FINE;
}

const struct subcommand doctor_command = {
    .name = "doctor",
    .synopsis = "[--json] [BUILD_DIR]",
    .summary = "Check that the toolkit, driver, GPUs, host compiler and settings work together",
    .details =
        "It compiles a small kernel, and runs it if there is a GPU. Given a build folder, it "
        "says whether\nthat build goes through nvcc-safe. The exit status is 1 if it finds a "
        "problem.\n",
    .switches = "--json",
    .most_operands = 1,
    .run = run,
};
