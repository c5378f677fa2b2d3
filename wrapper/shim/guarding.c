#include "wrapper/shim/guarding.h"

#include "wrapper/base/demangle.h"
#include "wrapper/base/file.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/cubin_registers.h"
#include "wrapper/binary/cut_short.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/edit/twins.h"
#include "wrapper/shim/journal.h"

#include <string.h>

#define GENERATED_SUFFIX ".cudafe1.cpp"

/* What the earlier stages of the call have decided. */
struct guarding {
    bool wanted;
    struct words twins;
};

static struct guarding guarding_of(const struct shim_options *options)
{
    static const char repairs_of_old_kernels[] =
        RULE_LOCK_STEP " " RULE_MISSING_FENCE " " RULE_STALE_LOADS " " RULE_WARP_REDUCTION;
    struct guarding guarding = {.wanted = options->facts.guard == GUARD_ALWAYS};
    if (!words_contain(&options->edits, RULE_GUARD))
        return (struct guarding){0};
    const struct journal journal = journal_read(options->journal);
    LIST_EACH (const struct finding, finding, &journal.findings) {
        if (finding->kind == FINDING_TWIN)
            words_add(&guarding.twins, finding->words);
        if (finding->kind == FINDING_CHANGE && str_among(finding->rule, repairs_of_old_kernels))
            guarding.wanted = true;
    }
    return guarding;
}

/* A cubin's functions with their registers. */
struct registers {
    struct map names;
    struct register_counts counts;
};

static struct registers registers_of(const struct text *cubin, unsigned floor)
{
    struct registers registers = {0};
    const struct register_counts all = cubin_registers_above(cubin, floor);
    LIST_EACH (const struct register_count, count, &all)
        if (map_number(&registers.names, 0, count->function) == registers.counts.count)
            LIST_PUSH(&registers.counts, *count);
    return registers;
}

/* 0 for a function that is not above the floor. */
static unsigned registers_find(struct registers *registers, const char *function)
{
    const size_t number = map_number(&registers->names, 0, function);
    return number < registers->counts.count ? registers->counts.at[number].registers : 0;
}

/* For another GPU, the driver may give a kernel more registers than ptxas has given it here. */
static unsigned registers_without_twin(const struct unit_facts *facts)
{
    enum { MARGIN = 16 };
    const bool driver_compiles = !facts->has_wanted_gpu && !facts->relocatable;
    return driver_compiles ? TWIN_FOR_1024_THREADS - MARGIN : TWIN_FOR_1024_THREADS;
}

/* Twins may share functions with their kernels, which must not lose registers by that. */
static bool keeps_registers(const struct registers *before, const struct text *cubin)
{
    struct registers after = registers_of(cubin, 0);
    LIST_EACH (const struct register_count, count, &before->counts)
        if (registers_find(&after, count->function) != count->registers)
            return false;
    return true;
}

/* The PTX itself stays, as another ptxas may be reading it. Empty if it fails. */
static struct text assemble(const struct editing *ptxas, const struct text *ptx,
                            const char *ptx_path, const char *cubin_path)
{
    const char *input = file_temporary_name(".ptx");
    const char *output = file_temporary_name(".cubin");
    struct process process = process_with_word_replaced(
        process_with_word_replaced(ptxas->reader, ptx_path, input), cubin_path, output);
    /* A twin spills registers, which the project may have made an error. */
    words_add(&process.argv, "--disable-warnings");
    struct text cubin = {0};
    const bool made = file_write(input, ptx->data, ptx->size, FILE_DATA) &&
                      helper_succeeds(process) && file_read(output, EDITED_FILE_LIMIT, &cubin);
    (void)file_remove(input);
    (void)file_remove(output);
    return made && !binary_is_cut_short(&cubin) ? cubin : (struct text){0};
}

static void report_twins(const struct shim_options *options, const struct words *kernels,
                         const struct words *twins)
{
    struct results results = {0};
    WORDS_EACH (twin, twins)
        LIST_PUSH(&results.findings,
                  (struct finding){FINDING_TWIN, RULE_LAUNCH_REGISTERS, .words = *twin});
    const struct words names = names_for_messages(kernels);
    WORDS_EACH (name, &names)
        results_change(&results, RULE_LAUNCH_REGISTERS, (struct place){0},
                       str_format("added a copy of %s with fewer registers, which runs only where "
                                  "a launch would fail",
                                  *name));
    findings_report(options, &results.findings);
}

static void warn_of_lost_twins(const struct shim_options *options, const struct words *kernels)
{
    struct results results = {0};
    results_warn(&results, RULE_LAUNCH_REGISTERS, (struct place){0},
                 str_format("%s may have too many registers for a large block, and no copy with "
                            "fewer could be made. Give it __launch_bounds__",
                            names_for_messages(kernels).at[0]));
    findings_report(options, &results.findings);
}

void guarding_add_twins(const struct editing *ptxas, const char *ptx_path, const char *cubin_path)
{
    const struct shim_options *options = ptxas->options;
    struct text cubin = {0};
    if (!words_contain(&options->edits, RULE_LAUNCH_REGISTERS) || !guarding_of(options).wanted ||
        !editing_read(cubin_path, &cubin))
        return;
    struct registers heavy = registers_of(&cubin, registers_without_twin(&options->facts));
    struct text ptx = {0};
    struct ptx_module module;
    if (!heavy.counts.count || !editing_read(ptx_path, &ptx) || !ptx_parse(&module, &ptx))
        return;

    struct words kernels = {0};
    struct words twins = {0};
    LIST_EACH (const struct ptx_function, function, &module.functions) {
        const char *name = slice_string(function->name);
        const unsigned count = ptx_may_have_twin(function) ? registers_find(&heavy, name) : 0;
        if (!count)
            continue;
        words_add(&kernels, name);
        if (count > TWIN_FOR_512_THREADS)
            words_add(&twins, twin_name((struct twin){name, TWIN_FOR_512_THREADS}));
        words_add(&twins, twin_name((struct twin){name, TWIN_FOR_1024_THREADS}));
    }
    if (!twins.count)
        return;
    struct twin_set set = twin_set_of(&twins);
    const struct text doubled = ptx_with_twins(&module, &ptx, &set);
    cubin = assemble(ptxas, &doubled, ptx_path, cubin_path);
    /* nvlink refuses a kernel whose limit is below what a callee from another unit takes. */
    if (options->facts.relocatable)
        cubin_lift_register_limits(&cubin, &twins);
    if (cubin.size && keeps_registers(&heavy, &cubin) &&
        file_write(cubin_path, cubin.data, cubin.size, FILE_DATA))
        report_twins(options, &kernels, &twins);
    else
        warn_of_lost_twins(options, &kernels);
}

void guarding_embed_twins(const struct editing *fatbinary)
{
    /* A device link keeps no PTX. */
    if (fatbinary->options->facts.relocatable)
        return;
    const struct words twins = guarding_of(fatbinary->options).twins;
    struct twin_set set = twin_set_of(&twins);
    struct words done = {0};
    WORDS_EACH (word, &fatbinary->reader.argv) {
        const char *file = set.count && str_ends(*word, ".ptx") ? strstr(*word, ",file=") : NULL;
        const char *path = file ? file + strlen(",file=") : NULL;
        struct text ptx = {0};
        struct ptx_module module;
        if (!path || !words_add_once(&done, path) || !editing_read(path, &ptx) ||
            !ptx_parse(&module, &ptx))
            continue;
        const struct text doubled = ptx_with_twins(&module, &ptx, &set);
        (void)file_write(path, doubled.data, doubled.size, FILE_DATA);
    }
}

static bool edit_file(struct editing *host, const char *path, enum edit_input input,
                      const struct words *twins)
{
    struct editing editing = {.options = host->options, .source_path = path};
    if (!editing_begin(&editing, path, 0))
        return true;
    editing.subject.twins = *twins;
    editing.subject.for_msvc = platform.windows;
    const bool saved = editing_run(&editing, input, path);
    if (editing.replaced)
        LIST_PUSH(&host->originals, (struct original){path, editing.source});
    return saved;
}

bool guarding_edit_host_code(struct editing *host)
{
    const char *generated = NULL;
    const struct words words = stage_words(&host->reader.argv);
    WORDS_EACH (word, &words)
        if (str_ends(*word, GENERATED_SUFFIX))
            generated = *word;
    const struct guarding guarding = generated ? guarding_of(host->options) : (struct guarding){0};
    if (!guarding.wanted)
        return true;
    const char *stub = str_format(
        "%s.cudafe1.stub.c", str_slice(generated, strlen(generated) - strlen(GENERATED_SUFFIX)));
    return edit_file(host, generated, READS_GENERATED, &guarding.twins) &&
           edit_file(host, stub, READS_FINAL_STUB, &guarding.twins);
}

bool guarding_take_back(const struct editing *host, const struct output *output)
{
    bool blamed = false;
    struct output_reader reader = {.output = output};
    for (const char *line; host->originals.count && !blamed && (line = output_next_line(&reader));)
        blamed = strstr(line, GUARD_FILE_NAME);
    if (!blamed || output->released)
        return false;
    LIST_EACH (const struct original, original, &host->originals)
        if (!file_write(original->path, original->content.data, original->content.size, FILE_DATA))
            return false;
    journal_finding(host->options->journal,
                    &(struct finding){FINDING_WITHDRAWN, RULE_GUARD, .words = ""});
    return true;
}
