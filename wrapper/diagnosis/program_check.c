#include "wrapper/diagnosis/program_check.h"

#include "wrapper/base/file.h"
#include "wrapper/base/foreground.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/config/install.h"
#include "wrapper/diagnosis/preload/watch.h"
#include "wrapper/diagnosis/races.h"
#include "wrapper/diagnosis/sanitizer_log.h"
#include "wrapper/diagnosis/watch_log.h"
#include "wrapper/survey/sanitizer.h"
#include "wrapper/survey/visible_gpus.h"

struct checking {
    const struct check_order *order;
    struct program_check result;
    const char *folder;
    bool died;
};

static struct words sanitizer_command(const struct check_order *order, const char *tool,
                                      const char *log)
{
    /* By default it gives a program a minute at most to make its first CUDA call. */
    struct words argv =
        WORDS(order->sanitizer, "--tool", tool, "--log-file", str_replace(log, "%", "%%"),
              "--target-processes", "all", "--launch-timeout", "0");
    /* Harmless races must not use up a limit, and their functions are looked up by mangled name. */
    const struct words more =
        str_equal(tool, "racecheck")
            ? WORDS("--print-limit", "0", "--demangle", "no")
            : WORDS("--print-limit", "1000", "--report-api-errors", "explicit");
    words_extend(&argv, &more);
    const size_t name = argv.count;
    words_extend(&argv, &order->command);
    if (argv.at[name][0] == '-')
        argv.at[name] = path_join(system_cwd(), order->program);
    return argv;
}

static struct words watch_environment(const char *watched)
{
    const char *library = install_preload("watch.so");
    const char *others = system_env("LD_PRELOAD");
    if (!library || !file_write(watched, "", 0, FILE_DATA))
        return (struct words){0};
    return WORDS(str_format(WATCH_VARIABLE "=%s", watched),
                 str_format("LD_PRELOAD=%s%s%s", others ? others : "", others ? ":" : "", library));
}

static struct sanitizer_log read_log(const char *path)
{
    FILE *stream = file_open(path, "rb");
    if (!stream)
        return (struct sanitizer_log){.trouble = "compute-sanitizer ended without a log"};
    const struct sanitizer_log log = sanitizer_log_read(stream);
    (void)fclose(stream);
    return log;
}

static struct watch_log read_watched(const char *path, const char *program)
{
    struct text content = {0};
    text_format(&content, "loaded\t%s\n", file_resolve(program) ? file_resolve(program) : program);
    (void)file_read(path, 1 << 28, &content);
    return watch_log_parse(text_string(&content));
}

/* Why this run did not see all of the program, or NULL. */
static const char *trouble_of(const struct checking *checking, const struct sanitizer_log *log,
                              const struct foreground_end *ran)
{
    if (ran->interrupted)
        return "the run was interrupted";
    if (log->trouble)
        return log->trouble;
    if (log->saw_no_cuda)
        return log->program_died ? "the program died before its first CUDA call; if it runs "
                                   "without `check`, the sanitizer does not work on this machine"
                                 : "the program ended before its first CUDA call";
    if (ran->end.status != checking->result.program_status || log->program_died != checking->died)
        return str_format("it ended with status %d, and the first run with %d", ran->end.status,
                          checking->result.program_status);
    return log->not_printed && !log->faults.count ? "harmless errors used up the sanitizer's limit"
                                                  : NULL;
}

static void add_faults(struct program_check *result, const struct faults *faults)
{
    LIST_EACH (const struct fault, fault, faults)
        LIST_PUSH(&result->faults, *fault);
}

/* Returns whether another tool is worth a run. */
static bool run_tool(struct checking *checking, const char *tool)
{
    const struct check_order *order = checking->order;
    struct program_check *result = &checking->result;
    const bool first = !result->ran;
    const char *log_path = path_join(checking->folder, tool);
    const char *watched = str_format("%s.watched", log_path);
    const struct process process = {.argv = sanitizer_command(order, tool, log_path),
                                    .environment = watch_environment(watched)};
    if (!first && !order->quiet)
        say("check: running it again for %s, with its output hidden", tool);
    const struct foreground_end ran =
        foreground_run(&process, !first                ? FOREGROUND_HIDDEN
                                 : order->keeps_stdout ? FOREGROUND_ON_STDERR
                                                       : FOREGROUND_SHOWN);
    struct sanitizer_log log = read_log(log_path);
    const struct watch_log watch = read_watched(watched, order->program);
    if (first) {
        result->ran = true;
        result->program_status = ran.end.status;
        checking->died = log.program_died;
        add_faults(result, &watch.faults);
    }
    if (str_equal(tool, "racecheck"))
        result->harmless_races = races_sift(&log.faults, &watch.files, order->table, &result->gpus);
    /* A sanitizer that refuses the GPU makes the program's calls fail. */
    LIST_EACH (const struct fault, fault, &log.faults)
        if (!log.trouble || ran.interrupted ||
            (fault->kind != FAULT_LAUNCH && fault->kind != FAULT_CALL))
            LIST_PUSH(&result->faults, *fault);
    const char *trouble = trouble_of(checking, &log, &ran);
    if (first && log.program_died && !trouble)
        LIST_PUSH(&result->faults, (struct fault){.kind = FAULT_CRASH,
                                                  .what = "the program is killed by a signal",
                                                  .count = 1});
    result->not_shown += log.not_printed;
    if (trouble)
        words_add(&result->troubles, first ? trouble : str_format("%s: %s", tool, trouble));
    else if (log.warning)
        words_add(&result->troubles, str_format("%s: %s", tool, log.warning));
    else
        words_add(&result->tools_done, tool);
    result->saw_program |= !trouble;
    return !ran.interrupted && !(first && trouble);
}

static void run_tools(struct checking *checking)
{
    const struct words *tools = &checking->order->tools;
    checking->folder = file_temporary_name(".check");
    if (!file_make_folders(checking->folder) || !file_info(checking->folder).trusted) {
        words_add(&checking->result.troubles,
                  str_format("the folder %s cannot be made", checking->folder));
        return;
    }
    struct kept_input *input = tools->count > 1 ? foreground_keep_input() : NULL;
    for (size_t i = 0; run_tool(checking, tools->at[i]) && i + 1 < tools->count; i++)
        foreground_repeat_input(input);
    (void)file_remove(checking->folder);
}

/* What `inspect` knows. The sanitizer says nothing of a runtime that refuses the driver. */
static void add_forecasts(struct program_check *result, const struct check_order *order,
                          struct version driver)
{
    const struct inspector inspector = {order->table, installed_drivers(), result->gpus, driver,
                                        .present = result->gpus};
    const struct inventory inventory = inventory_of(order->program);
    LIST_EACH (const int, gpu, &result->gpus) {
        const struct forecast forecast = inspection_forecast(&inspector, &inventory, *gpu);
        if (!loading_fails(forecast.loading) ||
            (result->saw_program &&
             (result->faults.count || forecast.loading != FAILS_DRIVER_TOO_OLD)))
            continue;
        const struct runtime_error refusal = loading_error(forecast.loading);
        LIST_PUSH(
            &result->faults,
            (struct fault){
                .kind = FAULT_LAUNCH,
                .what =
                    str_format("its file shows that launches on sm_%d fail with error %d, \"%s\"",
                               *gpu, refusal.number, refusal.message),
                .error = refusal.number,
                .count = 1,
                .fix = inspection_advice(&inspector, *gpu, forecast.loading, forecast.needed)});
    }
}

struct program_check program_check(const struct check_order *order)
{
    const struct visible_gpus gpus = visible_gpus();
    struct checking checking = {.order = order, .result.gpus = gpus.archs};
    struct words *troubles = &checking.result.troubles;
    if (gpus.why_none)
        words_add(troubles, str_format("there is no GPU: %s", gpus.why_none));
    if (!order->sanitizer)
        words_add(
            troubles,
            "compute-sanitizer is neither on PATH nor in the toolkit; " SANITIZER_INSTALL_ADVICE);
    if (!troubles->count)
        run_tools(&checking);
    add_forecasts(&checking.result, order, gpus.driver);
    return checking.result;
}
