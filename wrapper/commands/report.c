#include "wrapper/diagnosis/report.h"
#include "wrapper/base/file.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/commands/save.h"
#include "wrapper/commands/selection.h"
#include "wrapper/config/install.h"
#include "wrapper/diagnosis/flaky_units.h"
#include "wrapper/diagnosis/sarif.h"

static bool save_page(const char *path, const struct report *report)
{
    const char *source = install_data("report.html");
    struct text page = {0};
    if (file_read(source, 1 << 20, &page))
        return save(path, report_to_html(report, text_string(&page)));
    say_error("cannot read %s: %s; install nvcc-safe again", source, file_error());
    return false;
}

static enum exit_status run(const struct request *request)
{
    const char *html = request_value(request, "--html");
    const char *trace = request_value(request, "--trace");
    const char *sarif = request_value(request, "--sarif");
    struct context context;
    struct log_filter filter;
    if (!selection_read(request, &filter) || !subcommand_context(&context))
        return EXIT_UNUSABLE;
    struct cache *cache = context_open_cache(&context, CACHE_FOR_USER);
    struct report report = {0};
    if (!summary_read(&report.summary, cache, &filter) ||
        ((html || trace) && !timelines_read(&report.timelines, cache, &filter, &report.summary)))
        return subcommand_log_trouble(cache);
    report.verdicts = flakiness_judge(&report.summary, cache);
    if (!flaky_units_judge(&report.verdicts, &report.summary, cache, &filter))
        return subcommand_log_trouble(cache);

    const char *results = sarif ? sarif_of_log(cache, &filter, system_cwd()) : "";
    if (!results)
        return subcommand_log_trouble(cache);
    if ((sarif && !save(sarif, results)) || (html && !save_page(html, &report)) ||
        (trace && !save(trace, timelines_to_trace(&report.timelines))))
        return EXIT_UNUSABLE;
    if (request->json)
        print_json(report_to_json(&report));
    else if (!html && !trace && !sarif)
        report_print(&report, request_value(request, "--all") != NULL);
    return EXIT_FINE;
}

const struct subcommand report_command = {
    .name = "report",
    .synopsis = "[--json] [--html FILE] [--trace FILE] [--sarif FILE] [--all] [FILTER...]",
    .summary = "Show why builds are flaky or slow, and the permanent fix for each repair",
    .details = "  --html FILE       write one self-contained page, with a timeline of each build\n"
               "  --trace FILE      write the latest builds' stages for ui.perfetto.dev\n"
               "  --sarif FILE      write the warnings and refusals, with their places, as SARIF\n"
               "  --all             print every list in full\n" SELECTION_HELP,
    .switches = "--json --all --here",
    .options = "--html --trace --sarif --since --build",
    .run = run,
};
