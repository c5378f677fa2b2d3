#include "wrapper/diagnosis/report.h"

#include "wrapper/base/display.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"

#include <inttypes.h>

enum { VERDICTS_SHOWN = 10, PROJECTS_SHOWN = 10, BUILDS_SHOWN = 5, UNITS_SHOWN = 5 };

static size_t shown(size_t count, size_t most, bool all)
{
    return all || count < most ? count : most;
}

static void print_rest(size_t count, size_t printed, const char *noun)
{
    if (printed < count)
        print("  and %s, which --all lists\n",
              counted((int64_t)(count - printed), str_format("more %s", noun)));
}

static const char *describe_tally(const struct tally *tally)
{
    struct words parts = {0};
    for (enum outcome each = OUTCOME_OK; each < OUTCOME_COUNT; each++)
        if (tally->outcomes[each])
            words_add(&parts,
                      str_format("%" PRId64 " %s", tally->outcomes[each], outcome_name(each)));
    return str_format("%s: %s", counted(tally->calls, "call"), words_join(&parts, ", "));
}

static void print_verdicts(const struct report *report, bool all)
{
    if (!report->verdicts.count) {
        print("\n");
        print_tinted(
            TINT_GOOD,
            "Not flaky: no compiler crashed, and no unit both failed and passed unchanged.");
        print("%s\n", report->summary.tally.outcomes[OUTCOME_FAILED]
                          ? " The failures are ordinary errors; `nvcc-safe log --outcome failed` "
                            "lists them."
                          : "");
    }
    const size_t count = shown(report->verdicts.count, VERDICTS_SHOWN, all);
    for (size_t i = 0; i < count; i++) {
        const struct flakiness *verdict = &report->verdicts.at[i];
        print("\n");
        print_tinted(verdict->culprit == CULPRIT_UNCLEAR ? TINT_DOUBTFUL : TINT_BAD,
                     one_line(verdict->headline));
        print("\n  Evidence: ");
        print_wrapped(12, verdict->evidence);
        print("  Next:     ");
        print_wrapped(12, verdict->next_step);
    }
    print_rest(report->verdicts.count, count, "verdict");
}

static void print_builds(const struct project_summary *project, bool all)
{
    print("  %-19s  %5s  %6s  %7s  %12s  %s\n", "STARTED", "CALLS", "FAILED", "CRASHES", "TIME",
          "BUILD");
    const size_t count = shown(project->builds.count, BUILDS_SHOWN, all);
    for (size_t i = 0; i < count; i++) {
        const struct build_summary *build = &project->builds.at[i];
        const struct tally *tally = &build->tally;
        print("  %-19s  %5" PRId64 "  %6" PRId64 "  %7" PRId64 "  %12s  %s on %s\n",
              system_local_time(tally->start_us / 1000000), tally->calls,
              tally->outcomes[OUTCOME_FAILED] + tally->outcomes[OUTCOME_CRASHED], tally->crashes,
              duration_name(*build->id ? tally->end_us - tally->start_us : tally->compile_us),
              *build->id ? one_line(build->id) : "(single calls)", one_line(build->host));
    }
    print_rest(project->builds.count, count, "build");
}

static void print_ranking(const struct project_summary *project, enum ranking_kind kind, bool all)
{
    const struct ranking *ranking = &project->rankings[kind];
    print("\n  %s:\n", kind == RANKING_TIME ? "Slowest units" : "Most memory");
    for (size_t i = 0; i < shown(ranking->count, UNITS_SHOWN, all); i++) {
        const struct ranked_unit *unit = &ranking->at[i];
        print("    %11s  %s\n",
              (kind == RANKING_TIME ? duration_name : size_name)(unit->measures[kind]),
              one_line(unit_in_project(project->folder, unit->cwd, unit->unit)));
    }
}

static void print_repairs(const struct project_summary *project)
{
    if (project->repairs.count)
        print("\n  Repairs and warnings:\n");
    LIST_EACH (const struct repair, repair, &project->repairs) {
        print("    ");
        print_tinted(repair->is_warning ? TINT_DOUBTFUL : TINT_BOLD, one_line(repair->change.rule));
        print(", in %s, last for %s\n      ", counted(repair->calls, "call"),
              one_line(repair->unit));
        print_wrapped(6, str_format("%s: %s", repair->change.detail, repair->change.reason));
        if (!repair->change.fix)
            continue;
        print("      ");
        print_wrapped(6, str_format("Permanent fix: %s", repair->change.fix));
    }
}

void report_print(const struct report *report, bool all)
{
    const struct summary *summary = &report->summary;
    if (!summary->tally.calls) {
        print("No such calls are in the log. Build through nvcc-safe first; `nvcc-safe doctor "
              "BUILD_DIR` says whether a build does.\n");
        return;
    }
    print("%s. %s on %s, from %s to %s.\n", describe_tally(&summary->tally),
          counted((int64_t)summary->projects.count, "project"),
          counted((int64_t)summary->hosts.count, "machine"),
          system_local_time(summary->tally.start_us / 1000000),
          system_local_time(summary->tally.end_us / 1000000));
    print_verdicts(report, all);
    const size_t count = shown(summary->projects.count, PROJECTS_SHOWN, all);
    for (size_t i = 0; i < count; i++) {
        const struct project_summary *project = &summary->projects.at[i];
        print("\n");
        print_tinted(TINT_BOLD, one_line(project->folder));
        print(" (%s)\n", describe_tally(&project->tally));
        print_builds(project, all);
        print_ranking(project, RANKING_TIME, all);
        print_ranking(project, RANKING_MEMORY, all);
        print_repairs(project);
    }
    print_rest(summary->projects.count, count, "project");
}
