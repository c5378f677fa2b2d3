#include "wrapper/shim/stage_run.h"

#include "wrapper/base/file.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/cut_short.h"
#include "wrapper/shim/host_steps.h"
#include "wrapper/shim/journal.h"
#include "wrapper/shim/memory_turn.h"

#include <string.h>

struct watch {
    const char *journal;
    struct stage stage;
    bool *reported;
    struct memory_turn *turn;
    const struct output *output;
};

static void note_overdue(const void *context)
{
    const struct watch *watch = context;
    if (!*watch->reported)
        journal_overdue(watch->journal, watch->stage);
    *watch->reported = true;
}

static int watch_memory(const void *context)
{
    const struct watch *watch = context;
    /* What the user has seen must not be printed a second time. */
    watch->turn->can_restart &= !watch->output->released;
    return memory_turn_watch(watch->turn);
}

/* The span is that of the last start, without any wait. */
static struct process_end run_in_turn(const struct shim_options *options, struct process process,
                                      enum gate_company company, struct span *span,
                                      struct output *output)
{
    struct memory_turn *turn = ((const struct watch *)process.context)->turn;
    struct process_end end;
    do {
        if (turn->evicted)
            output_discard(output);
        memory_turn_wait(turn, company == GATE_ALONE ? 0 : options->wait_seconds);
        process.watch_ms = turn->pause_ms;
        (void)gate_enter(company, options->wait_seconds);
        span->start_us = system_time_us();
        const int64_t started = system_clock_us();
        end = host_steps_run(options, &process, output);
        gate_leave();
        span->duration_us = system_clock_us() - started;
    } while (turn->evicted && !process_interrupted());
    memory_turn_end(turn, &end);
    if (turn->held_back)
        journal_finding(
            options->journal,
            &(struct finding){FINDING_CHANGE, RULE_MEMORY_WAIT,
                              .words = "held a stage back until there was memory for it"});
    return end;
}

/* ptxas, fatbinary and nvlink do not check their writes, and leave a part of the file or an empty
 * one. */
static bool lost_output(enum stage_kind kind, const char *path)
{
    if (kind < STAGE_PTXAS || kind > STAGE_NVLINK || !path || file_info(path).kind != FILE_REGULAR)
        return false;
    struct text written = {0};
    if (file_info(path).size)
        return file_view(path, SIZE_MAX, &written) && binary_is_cut_short(&written);
    return !file_overwrite(path, "?", 1) || !file_overwrite(path, "", 0);
}

struct process_end stage_run(const struct shim_options *options, const struct words *argv,
                             enum gate_company company, struct output *output)
{
    const struct stage stage = stage_identify(argv);
    struct memory_turn turn = memory_turn_of(argv, stage);
    const struct watch watch = {options->journal, stage, &(bool){false}, &turn, output};
    struct words environment = shim_options_unset();
    words_add(&environment, MEMORY_NEEDS_VARIABLE);
    const struct process process = {.argv = *argv,
                                    .environment = environment,
                                    .streams = STREAMS_HELD,
                                    .timeout_ms = options->timeout_seconds * 1000,
                                    .patience_ms =
                                        shim_options_patience_ms(options->timeout_seconds),
                                    .when_overdue = note_overdue,
                                    .watch = watch_memory,
                                    .context = &watch};
    struct span span = {.stage = stage};
    struct process_end end = run_in_turn(options, process, company, &span, output);
    if (end.ending == ENDED_STOPPED && process.timeout_ms &&
        span.duration_us / 1000 >= process.timeout_ms && !process_interrupted()) {
        const char *line = str_format("\n" HUNG_MESSAGE "\n", options->timeout_seconds);
        output_add(output, STREAM_ERR, line, strlen(line));
        end = (struct process_end){.status = HUNG_STATUS, .peak_kb = end.peak_kb};
    }
    if (process_succeeded(&end) && lost_output(watch.stage.kind, draft_output_of(argv))) {
        const char *line =
            str_format("nvcc-safe: %s wrote only a part of %s: No space left on device\n",
                       stage_name(watch.stage.kind), draft_output_of(argv));
        output_add(output, STREAM_ERR, line, strlen(line));
        end.status = 1;
    }
    span.peak_kb = end.peak_kb;
    span.status = end.status;
    journal_span(options->journal, &span);
    return end;
}

const char *process_end_print(const struct process_end *end)
{
    return str_format("%u\t%d\t%d\t%s", end->ending, end->status, end->signal,
                      end->description ? end->description : "");
}

bool process_end_parse(const char *printed, struct process_end *end)
{
    const struct words fields = words_split(printed, "\t");
    int64_t numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (i >= fields.count || !str_to_number(fields.at[i], &numbers[i]))
            return false;
    *end = (struct process_end){.ending = (enum ending)numbers[0],
                                .status = (int)numbers[1],
                                .signal = (int)numbers[2],
                                .description = fields.count > 3 ? fields.at[3] : NULL};
    /* The status of an exception on Windows is negative. */
    return numbers[0] >= 0 && numbers[0] <= ENDED_NOT_STARTED && numbers[2] >= 0;
}

struct text output_excerpt(const struct output *output)
{
    enum { PART_SIZE = 128 << 10 };
    struct text head = {0};
    struct text older = {0};
    struct text newer = {0};
    struct output_reader reader = {.output = output};
    for (const char *line; (line = output_next_line(&reader));) {
        if (newer.size > PART_SIZE) {
            const struct text reused = older;
            older = newer;
            newer = reused;
            text_clear(&newer);
        }
        struct text *part = head.size < PART_SIZE ? &head : &newer;
        text_add(part, line);
        text_add_char(part, '\n');
    }
    text_add(&head, text_string(&older));
    text_add(&head, text_string(&newer));
    return head;
}
