#include "wrapper/shim/editing.h"

#include "wrapper/base/demangle.h"
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/shim/journal.h"

#include <string.h>

bool editing_read(const char *path, struct text *content)
{
    return file_info(path).kind == FILE_REGULAR && file_read(path, EDITED_FILE_LIMIT, content);
}

static struct text read_file(const char *path)
{
    struct text content = {0};
    return editing_read(path, &content) ? content : (struct text){0};
}

bool helper_succeeds(struct process process)
{
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    output_discard(&output);
    return process_succeeded(&end);
}

struct process process_with_word_replaced(struct process process, const char *old, const char *with)
{
    process.argv = words_from(&process.argv, 0);
    LIST_EACH (const char *, word, &process.argv)
        if (str_equal(*word, old))
            *word = with;
    return process;
}

/* The real run's other outputs may have been edited since, or be in use by another stage. */
static struct process with_outputs_in(const char *folder, struct process front_end)
{
    static const char outputs[] =
        "-o -olto --gen_c_file_name --stub_file_name --gen_device_file_name";
    const bool writes_module_id = words_contain(&front_end.argv, "--gen_module_id_file");
    front_end.argv = words_from(&front_end.argv, 0);
    for (size_t i = 1; i + 1 < front_end.argv.count; i++) {
        const char *option = front_end.argv.at[i];
        if (str_among(option, outputs) ||
            (writes_module_id && str_equal(option, "--module_id_file_name")))
            front_end.argv.at[i + 1] = path_join(folder, path_name(front_end.argv.at[i + 1]));
    }
    return front_end;
}

/* Runs it with its outputs in a temporary folder, and reads one of them. Empty if it fails. */
static struct text output_of(struct process front_end, const char *option)
{
    const char *folder = file_temporary_name("");
    if (!file_make_folders(folder))
        return (struct text){0};
    const struct process process = with_outputs_in(folder, front_end);
    const struct text output = helper_succeeds(process)
                                   ? read_file(stage_option(&process.argv, option))
                                   : (struct text){0};
    (void)file_remove(folder);
    return output;
}

/* The PTX, also where the real run makes only code for link-time optimisation. */
static struct text run_cicc(const struct editing *editing, const struct words *more_options)
{
    struct process process = editing->reader;
    process.argv = words_except(&process.argv, "-lto");
    words_extend(&process.argv, more_options);
    return output_of(process, "-o");
}

static struct text ptx_with_lines(void *context)
{
    const struct words options = WORDS("-generate-line-info");
    return run_cicc(context, &options);
}

/*
 * A failure of the machine is no evidence against the edit, and the real stage still refuses a bad
 * one.
 */
static const char *ptxas_objection(void *context, const struct text *ptx)
{
    const struct editing *editing = context;
    const char *path = file_temporary_name(".ptx");
    if (!file_write(path, text_string(ptx), ptx->size, FILE_DATA))
        return NULL;
    struct output output = {0};
    const struct process_end end = helper_run(
        &(struct process){.argv =
                              WORDS("ptxas", "--compile-only",
                                    str_format("-arch=compute_%d", editing->subject.arch), path)},
        &output);
    (void)file_remove(path);
    if (process_succeeded(&end) || helper_met_trouble(&end, &output))
        return NULL;
    const char *error = strstr(helper_said(&output), "error   : ");
    error = error ? error + strlen("error   : ") : "ptxas refused it";
    return str_slice(error, strcspn(error, "\r\n"));
}

static struct text front_end_errors(void *context, const struct text *source)
{
    const struct editing *editing = context;
    const char *path = file_temporary_name(path_extension(editing->source_path));
    struct output output = {0};
    struct text errors = {0};
    struct process process =
        process_with_word_replaced(editing->reader, editing->source_path, path);
    /* Otherwise it leaves the host's templates for the host compiler to instantiate. */
    if (stage_identify(&process.argv).kind == STAGE_CUDAFE) {
        const struct words rest = words_from(&process.argv, 1);
        process.argv = WORDS(process.argv.at[0], "-tused");
        words_extend(&process.argv, &rest);
    }
    if (file_write(path, text_string(source), source->size, FILE_DATA))
        (void)helper_run(&process, &output);
    (void)file_remove(path);
    struct output_reader reader = {.output = &output};
    for (const char *line; (line = output_next_line(&reader));)
        text_format(&errors, "%s\n", line);
    output_discard(&output);
    return errors;
}

bool editing_begin(struct editing *editing, const char *name, int arch)
{
    const bool read = editing->source_path &&
                      file_info(editing->source_path).kind == FILE_REGULAR &&
                      file_view(editing->source_path, EDITED_FILE_LIMIT, &editing->source);
    editing->tools = (struct edit_tools){editing,        read_file,       names_for_messages,
                                         ptx_with_lines, ptxas_objection, front_end_errors};
    editing->subject = (struct edit_subject){
        .facts = &editing->options->facts,
        .wanted = &editing->options->edits,
        .tools = &editing->tools,
        .name = name,
        .arch = arch,
        .source = source_open(&editing->source, name),
    };
    return read;
}

static const char *finding_key(const struct finding *finding)
{
    return str_format("%s %s", finding->rule, finding_describe(finding));
}

/* Whether it is the first warning of its rule for its line. A template has many instances. */
static bool is_first_for_line(struct map *lines, const struct finding *finding)
{
    if (finding->kind != FINDING_WARNING)
        return false;
    if (!finding->place.line)
        return true;
    const size_t known = lines->count;
    return map_number(lines, 0, str_format("%s %s", finding->rule, place_name(finding->place))) ==
           known;
}

/*
 * Warnings are printed here, as the stage's own output, so that a compiler cache repeats them on a
 * hit. Each virtual architecture finds the same things, and only the first prints them.
 */
void findings_report(const struct shim_options *options, const struct findings *findings)
{
    const struct journal journal =
        findings->count ? journal_read(options->journal) : (struct journal){0};
    struct map reported = {0};
    struct map lines = {0};
    LIST_EACH (const struct finding, earlier, &journal.findings) {
        (void)map_number(&reported, earlier->kind, finding_key(earlier));
        (void)is_first_for_line(&lines, earlier);
    }
    LIST_EACH (const struct finding, finding, findings) {
        const size_t known = reported.count;
        if (map_number(&reported, finding->kind, finding_key(finding)) < known)
            continue;
        journal_finding(options->journal, finding);
        if (is_first_for_line(&lines, finding))
            say_warning("%s [%s]", finding_describe(finding), finding->rule);
    }
}

bool editing_run(struct editing *editing, enum edit_input input, const char *path)
{
    struct results results = edits_run(&editing->subject, input);
    bool ready = true;
    LIST_EACH (const struct finding, finding, &results.findings) {
        if (finding->kind == FINDING_UNREADY) {
            journal_finding(editing->options->journal, finding);
            ready = false;
        }
    }
    if (!ready)
        return false;
    const struct text *text = input == READS_PTX ? editing->subject.ptx : &editing->source;
    const struct edited edited = results.replacements.count
                                     ? replacements_apply(&results.replacements, text)
                                     : (struct edited){0};
    editing->replaced |= results.replacements.count > 0;
    if (edited.overlapped)
        results_warn(&results, edited.overlapped,
                     (struct place){slice_of(editing->subject.name), 0},
                     "this repair overlaps another, and was only partly applied");
    findings_report(editing->options, &results.findings);
    findings_report(editing->options, &results.places);
    /* The source is still mapped, so it gets a new file. PTX may be the user's own output. */
    if (!results.replacements.count ||
        (input == READS_PTX ? file_overwrite(path, edited.text.data, edited.text.size)
                            : file_write(path, edited.text.data, edited.text.size, FILE_DATA)))
        return true;
    say_error("cannot write %s: %s", path, file_error());
    return false;
}

/* Begins anew with the source as it is now, and with that PTX. */
static bool begin_again(struct editing *cicc, struct text *ptx)
{
    cicc->source = (struct text){0};
    (void)editing_begin(cicc, cicc->subject.name, cicc->subject.arch);
    cicc->subject.ptx = ptx;
    return ptx_parse(&cicc->subject.module, ptx);
}

/* Code for link-time optimisation cannot be edited, so it is compiled from the source again. */
static bool renew_lto_code(const struct editing *cicc)
{
    const char *option = words_contain(&cicc->reader.argv, "-lto") ? "-o" : "-olto";
    const char *path = stage_option(&cicc->reader.argv, option);
    if (!path)
        return true;
    const struct text code = output_of(cicc->reader, option);
    return code.size && file_overwrite(path, code.data, code.size);
}

bool editing_compile_again(struct editing *cicc, const char *ptx_path, struct text *ptx)
{
    if (cicc->replaced)
        (void)begin_again(cicc, ptx);
    const struct text before = cicc->source;
    cicc->replaced = false;
    if (!editing_run(cicc, READS_FIRST_PTX, cicc->source_path))
        return false;
    if (!cicc->replaced)
        return true;
    const struct text again = run_cicc(cicc, &(struct words){0});
    /* The first PTX then stays, and the edits of PTX warn of what is wrong with it. */
    if (!again.size)
        return file_write(cicc->source_path, before.data, before.size, FILE_DATA);
    *ptx = again;
    if (begin_again(cicc, ptx) && renew_lto_code(cicc) &&
        (!ptx_path || file_overwrite(ptx_path, ptx->data, ptx->size)))
        return true;
    say_error("%s: cannot save the repaired device code: %s", cicc->subject.name, file_error());
    return false;
}

bool editing_repair_lto_code(struct editing *cicc)
{
    if (!edits_may_find_reduction(&cicc->subject))
        return true;
    struct text ptx = run_cicc(cicc, &(struct words){0});
    if (!begin_again(cicc, &ptx))
        return true;
    if (!editing_compile_again(cicc, NULL, &ptx))
        return false;
    /* The other edits would change only this PTX, which nothing else reads. */
    struct words reporting = {0};
    WORDS_EACH (rule, cicc->subject.wanted)
        if (str_among(*rule, RULE_WARP_REDUCTION " " RULE_LOCK_STEP " " RULE_NO_LOCK_STEP))
            words_add(&reporting, *rule);
    cicc->subject.wanted = &reporting;
    const struct results results = edits_run(&cicc->subject, READS_PTX);
    findings_report(cicc->options, &results.findings);
    cicc->subject.wanted = &cicc->options->edits;
    return true;
}
