#include "wrapper/shim/host_steps.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/shim/draft.h"
#include "wrapper/shim/editing.h"
#include "wrapper/shim/gcc_command.h"
#include "wrapper/shim/journal.h"
#include "wrapper/shim/link_copies.h"
#include "wrapper/shim/nvrtc_link.h"
#include "wrapper/shim/run_paths.h"

#include <string.h>

struct steps {
    const struct shim_options *options;
    const struct process *process;
    struct parts parts;
    const char *scratch;
};

/* The preprocessor writes UTF-8, which must not be converted a second time. */
static void read_as_utf8(struct words *step)
{
    bool may_convert = false;
    WORDS_EACH (word, step)
        may_convert |= **word == '@' || str_starts(*word, "-finput-charset");
    if (may_convert)
        words_add(step, "-finput-charset=UTF-8");
}

enum unit_edit { UNIT_UNCHANGED, UNIT_EDITED, UNIT_NOT_SAVED };

static enum unit_edit edit_unit(const struct steps *steps, const char *name,
                                const char *preprocessed)
{
    struct editing editing = {
        .options = steps->options, .reader = *steps->process, .source_path = preprocessed};
    editing.reader.argv = WORDS(steps->process->argv.at[0], "-fsyntax-only", "-w", preprocessed);
    LIST_EACH (const struct part, part, &steps->parts)
        if (part->role == ROLE_BOTH && !str_equal(part->words.at[0], "-Wfatal-errors"))
            words_extend(&editing.reader.argv, &part->words);
    read_as_utf8(&editing.reader.argv);
    if (editing_begin(&editing, name, 0) && !editing_run(&editing, READS_HOST_UNIT, preprocessed))
        return UNIT_NOT_SAVED;
    return editing.replaced ? UNIT_EDITED : UNIT_UNCHANGED;
}

void host_name_dependencies(struct words *step, const struct words *argv, const char *output)
{
    if (!words_contain(argv, "-MD") && !words_contain(argv, "-MMD"))
        return;
    bool has_file = false;
    bool has_target = false;
    WORDS_EACH (word, argv) {
        has_file |= str_starts(*word, "-MF");
        has_target |= str_starts(*word, "-MT") || str_starts(*word, "-MQ");
    }
    if (!has_file)
        words_add(step,
                  str_format("-MF%s.d",
                             str_slice(output, strlen(output) - strlen(path_extension(output)))));
    if (!has_target)
        words_add(step, str_format("-MQ%s", output));
}

/* What a step of its own takes from the whole command, to read one of its sources. */
static void add_source_options(struct words *step, const struct parts *parts,
                               const struct words *argv, const char *source)
{
    LIST_EACH (const struct part, part, parts)
        if (part->role == ROLE_BOTH || part->role == ROLE_PREPROCESS)
            words_extend(step, &part->words);
    const char *output = draft_output_of(argv);
    host_name_dependencies(step, argv, output ? output : str_format("%s.o", path_stem(source)));
}

/* libcu++ has comments in macros' arguments. */
static bool breaks_with_comments(const char *preprocessed)
{
    const struct mem_mark mark = mem_mark();
    struct text text = {0};
    const bool breaks =
        editing_read(preprocessed, &text) && strstr(text_string(&text), "/cuda/std/");
    mem_release(mark);
    return breaks;
}

/* Adds the edited source to `compile`. Comments are kept, as some of them turn warnings off. */
static struct process_end preprocess(const struct steps *steps, const struct part *source,
                                     struct words *compile, bool *replaced, struct output *output)
{
    const struct process *process = steps->process;
    const char *path = source->words.at[0];
    const bool is_c = source->language
                          ? str_equal(source->language, "c")
                          : str_ends(path, ".c") && !strstr(path_name(process->argv.at[0]), "++");
    /* The same stem, as the object may be named after it. */
    const char *folder = path_join(steps->scratch, str_format("%zu", compile->count));
    const char *edited = path_join(folder, str_format("%s.%s", path_stem(path), is_c ? "i" : "ii"));
    (void)file_make_folders(folder);

    struct process step = *process;
    step.argv = WORDS(process->argv.at[0], "-E", "-C", "-o", edited);
    add_source_options(&step.argv, &steps->parts, &process->argv, path);
    const struct words input = WORDS("-x", is_c ? "c" : "c++", path);
    words_extend(&step.argv, &input);
    struct process_end end = process_run(&step, output);
    if (process_succeeded(&end) && breaks_with_comments(edited)) {
        step.argv = words_except(&step.argv, "-C");
        words_add(&step.argv, "-w");
        end = process_run(&step, output);
        words_add(compile, "-Wno-implicit-fallthrough");
    }
    const enum unit_edit edit =
        process_succeeded(&end) ? edit_unit(steps, path, edited) : UNIT_UNCHANGED;
    if (edit == UNIT_NOT_SAVED)
        return (struct process_end){.status = 1};
    *replaced |= edit == UNIT_EDITED;

    const struct words named = source->language ? WORDS("-x", "none", edited) : WORDS(edited);
    words_extend(compile, &named);
    return end;
}

static struct process_end run_in_two_steps(const struct steps *steps, bool *ran_as_given,
                                           struct output *output)
{
    const struct process *process = steps->process;
    struct process compile = *process;
    compile.argv = WORDS(process->argv.at[0]);
    bool replaced = false;
    LIST_EACH (const struct part, part, &steps->parts) {
        if (part->role == ROLE_SOURCE) {
            const struct process_end end =
                preprocess(steps, part, &compile.argv, &replaced, output);
            if (!process_succeeded(&end))
                return end;
        } else if (part->role != ROLE_PREPROCESS) {
            words_extend(&compile.argv, &part->words);
        }
    }
    read_as_utf8(&compile.argv);
    /* With nothing edited it runs as it was given, which shows in the debugging information. */
    *ran_as_given = !replaced;
    if (!replaced && !output->released)
        output_discard(output);
    return process_run(replaced ? &compile : process, output);
}

/* These name their other outputs after the object, and g++ reads a .c file as C++. */
static bool can_compile_apart(const struct words *argv)
{
    WORDS_EACH (word, argv)
        if (str_among(*word, "--coverage -coverage -ftest-coverage -gsplit-dwarf") ||
            str_starts(*word, "-fprofile") || str_starts(*word, "-save-temps"))
            return false;
    return !strstr(path_name(argv->at[0]), "++");
}

/*
 * The link, with objects in place of its sources, so that their symbols can be read. A source that
 * does not compile stays, for the link to report.
 */
static struct words compile_apart(const struct process *link, const char *scratch,
                                  struct output *output)
{
    const struct parts parts = gcc_command_parts(&link->argv);
    struct words words = WORDS(link->argv.at[0]);
    LIST_EACH (const struct part, source, &parts) {
        if (source->role != ROLE_SOURCE || source->language) {
            words_extend(&words, &source->words);
            continue;
        }
        const char *path = source->words.at[0];
        const char *object = path_join(scratch, str_format("%zu.o", words.count));
        struct process step = *link;
        step.argv = WORDS(link->argv.at[0], "-c", path, "-o", object);
        add_source_options(&step.argv, &parts, &link->argv, path);
        const struct process_end end = process_run(&step, output);
        words_add(&words, process_succeeded(&end) ? object : path);
    }
    return words;
}

/* What nvcc generates comes from a unit that has been edited already. */
static bool compiles_generated_code(const struct words *argv)
{
    WORDS_EACH (word, argv)
        if (str_ends(*word, ".cudafe1.cpp") || str_ends(*word, "link.stub"))
            return true;
    return false;
}

static bool has_name(const char *path, const char *name)
{
    struct text written = {0};
    if (file_info(path).kind != FILE_REGULAR || !file_view(path, EDITED_FILE_LIMIT, &written) ||
        !strstr(text_string(&written), str_slice(name, strcspn(name, "*"))))
        return false;
    const struct source source = source_open(&written, path);
    return source_mentions(&source, name);
}

bool host_edits_read(const struct words *rules, const char *source)
{
    LIST_EACH (const struct edit, edit, &edit_table)
        if ((edit->reads & READS_HOST_UNIT) && words_contain(rules, edit->rule) &&
            (!edit->cue || has_name(source, edit->cue)))
            return true;
    return false;
}

static bool needs_two_steps(const struct shim_options *options, const struct words *argv)
{
    if (!edits_read(&options->edits, READS_HOST_UNIT) || compiles_generated_code(argv))
        return false;
    const struct parts parts = gcc_command_parts(argv);
    LIST_EACH (const struct part, part, &parts)
        if (part->role == ROLE_SOURCE && host_edits_read(&options->edits, part->words.at[0]))
            return true;
    return false;
}

/*
 * A unit that compiles in one step can fail in two: for example, -Werror no longer sees which code
 * comes from a macro. The guard is optional, so it must not fail the build.
 */
static struct process_end run_guarded_if_possible(const struct steps *steps, struct output *output)
{
    bool ran_as_given = false;
    const struct process_end end = run_in_two_steps(steps, &ran_as_given, output);
    if (process_succeeded(&end) || end.ending != ENDED_EXIT || ran_as_given || output->released ||
        !words_contain(&steps->options->edits, RULE_GUARD))
        return end;
    struct shim_options unguarded = *steps->options;
    unguarded.edits = words_except(&steps->options->edits, RULE_GUARD);
    struct steps again = *steps;
    again.options = &unguarded;
    output_discard(output);
    const struct process_end second = needs_two_steps(&unguarded, &steps->process->argv)
                                          ? run_in_two_steps(&again, &ran_as_given, output)
                                          : process_run(steps->process, output);
    if (process_succeeded(&second))
        journal_finding(unguarded.journal,
                        &(struct finding){FINDING_WITHDRAWN, RULE_GUARD, .words = ""});
    return second;
}

/* gcc goes on without the temporary folder, and so would make an object that lacks its repairs. */
static const char *make_scratch(void)
{
    const char *usual = file_temporary_name("");
    const struct words places = WORDS(usual, path_join("/tmp", path_name(usual)),
                                      path_join(system_cwd(), path_name(usual)));
    WORDS_EACH (place, &places)
        if (!file_exists(*place) && file_make_folders(*place) && file_info(*place).trusted)
            return *place;
    return NULL;
}

struct process_end host_steps_run(const struct shim_options *options, const struct process *process,
                                  struct output *output)
{
    const enum stage_kind kind = stage_identify(&process->argv).kind;
    const bool links = kind == STAGE_LINK && edits_read(&options->edits, READS_LINK);
    const bool two_steps =
        (kind == STAGE_HOST || kind == STAGE_LINK) && needs_two_steps(options, &process->argv);
    if (!links && !two_steps)
        return process_run(process, output);

    const char *scratch = make_scratch();
    if (!scratch)
        return process_run(process, output);
    struct process edited = *process;
    if (links && words_contain(&options->edits, RULE_TEMPLATE_STUBS))
        edited.argv = stubs_publish(&edited.argv, scratch);
    if (links && words_contain(&options->edits, RULE_COMMON_VARIABLES)) {
        if (!two_steps && can_compile_apart(&edited.argv))
            edited.argv = compile_apart(&edited, scratch, output);
        edited.argv = commons_merge(&edited.argv, scratch);
    }
    if (links && words_contain(&options->edits, RULE_REAL_RUN_PATH))
        edited.argv = run_paths_made_real(options, &edited.argv);
    if (links && words_contain(&options->edits, RULE_OLD_NVRTC))
        edited.argv = nvrtc_link_words(options, &edited, scratch);
    const struct process_end end =
        two_steps ? run_guarded_if_possible(
                        &(struct steps){options, &edited, gcc_command_parts(&edited.argv), scratch},
                        output)
                  : process_run(&edited, output);
    (void)file_remove(scratch);
    return end;
}
