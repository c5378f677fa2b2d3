#include "wrapper/call/compiler_cache.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/call/influences.h"
#include "wrapper/config/install.h"
#include "wrapper/edit/edit.h"
#include "wrapper/survey/build.h"

#include <string.h>

/*
 * Behind sccache no stage is seen, so the unit is preprocessed here to find what only a stage can
 * repair. If that fails, the unit needs repairs and is not known to be free of those.
 */
static const char *rule_needed_by_source(const struct call *call)
{
    struct plan plan = plan_make(&call->input);
    if (!plan.launcher)
        return NULL;
    command_open_groups(&plan.command, GROUP_VARIABLE);
    command_drop_options(&plan.command, OPTION_PHASE | OPTION_SIDE_EFFECT);
    const struct words words = command_words(&plan.command);
    struct words arguments = WORDS("-E");
    words_extend(&arguments, &words);
    const struct process process = compiler_query(&call->compiler, &arguments);

    struct output output = {0};
    struct text source = {0};
    const struct process_end end = helper_run(&process, &output);
    const bool read = process_succeeded(&end) && output_read(&output, STREAM_OUT, &source);
    output_discard(&output);
    if (!read)
        return "repairs";
    struct edit_subject subject = {.facts = &plan.facts,
                                   .wanted = &plan.stage_edits,
                                   .name = "",
                                   .source = source_open(&source, "")};
    return edits_foresee(&subject);
}

void launcher_survey(struct call *call, const struct unit *unit)
{
    struct settings *settings = &call->context.settings;
    const char *parent = build_caller();
    if (parent && str_among(path_program(parent), "ccache sccache"))
        call->input.cache_in_front = path_program(parent);

    if (call->invocation.moved_cache) {
        call->input.moved_cache = path_program(call->invocation.moved_cache);
        settings->launcher = settings->launcher ? settings->launcher : call->invocation.moved_cache;
    }
    if (settings->launcher && !file_find_programs(settings->launcher).count) {
        words_add(&settings->warnings,
                  str_format("%s: %s is not installed, so nothing is cached",
                             settings->sources[SETTING_LAUNCHER].origin, settings->launcher));
        settings->launcher = NULL;
    }
    if (settings->launcher && str_equal(path_program(settings->launcher), "sccache") &&
        unit->has_cuda_source && !unit->reads_stdin)
        call->input.source_needs = rule_needed_by_source(call);
}

/*
 * ccache knows these by their short names only, with the value as a separate word. But it mistakes
 * -gencode for a kind of -g, and then shares nothing between folders.
 */
static void spell_for_ccache(struct command *command)
{
    LIST_EACH (struct argument, argument, &command->arguments) {
        if (argument->kind != ARGUMENT_OPTION ||
            !(argument_traits(argument) & OPTION_DEPENDENCIES ||
              str_among(argument->name, "-gencode -ccbin -include -c -dc")))
            continue;
        const struct words words = argument_is(argument, "-gencode") && argument->value
                                       ? WORDS(str_format("--generate-code=%s", argument->value))
                                       : WORDS(argument->name, argument->value);
        command_replace(command, argument, &words);
    }
    command_settle(command);
}

/*
 * ccache's usual key is the output of `nvcc -E`, which is one target's device pass: it misses a
 * change to the host's code or to another target's. In depend mode the key is every file that any
 * pass read.
 */
static void use_depend_mode(struct launch *launch, struct command *command)
{
    const struct words variables =
        WORDS("CCACHE_DEPEND=1", "CCACHE_DIRECT=1", "CCACHE_NODEPEND", "CCACHE_NODIRECT");
    words_extend(&launch->process.environment, &variables);
    const char *path = file_temporary_name(".d");
    words_add(&launch->temporary_files, path);
    const struct words every_header = WORDS("-MD");
    const struct words own_list = WORDS("-MF", path);
    const bool lists = command_has(command, "-MD") || command_has(command, "-MMD");
    /* -MMD leaves out whatever comes through -isystem, and ccache must be able to read the list. */
    LIST_EACH (struct argument, argument, &command->arguments) {
        if (argument_is(argument, "-MMD"))
            command_replace(command, argument, &every_header);
        else if (argument_is(argument, "-MF") &&
                 (!lists || str_equal(argument->value, "/dev/null")))
            command_replace(command, argument, &own_list);
    }
    command_settle(command);
    if (!lists && !command_has(command, "-MF"))
        command_append(command, &own_list);
    if (!lists)
        command_append(command, &every_header);
}

bool launcher_takes_draft(const struct plan *plan)
{
    /* The host compiler's own dependency file would name the draft, and so would ccache's key. */
    LIST_EACH (const struct argument, argument, &plan->command.arguments) {
        const char *flags = argument_spelling(argument);
        if ((argument_is(argument, "-Xcompiler") && strstr(flags, "-M")) ||
            strstr(flags, "-coverage") || strstr(flags, "-fprofile"))
            return false;
    }
    return plan->launcher == LAUNCHER_CCACHE && !platform.windows &&
           plan->unit.sources.count == 1 && !command_has(&plan->command, "-odir");
}

/* ccache stores the file that -o names, so no stage behind it may choose another. */
static void name_draft(struct command *command, const struct draft *draft)
{
    LIST_EACH (struct argument, argument, &command->arguments)
        if (argument_is(argument, "-o"))
            command_drop(command, argument);
    command_settle(command);
    const struct words output = WORDS("-o", draft->path);
    const struct words target = WORDS("-MT", draft->output);
    command_append(command, &output);
    if (!command_has(command, "-MT"))
        command_append(command, &target);
}

/* ccache takes a command without -c for a link. nvcc ignores -c beside -ptx, -cubin or -fatbin. */
static void present_as_compile(struct command *command)
{
    if (command_has(command, "-c") || command_has(command, "-dc"))
        return;
    const struct words compile = WORDS("-c");
    command_append(command, &compile);
}

/* ccache would expect an object's name. */
static void name_output(struct command *command, const struct plan *plan)
{
    const struct words outputs = unit_outputs(&plan->unit, &plan->command);
    const struct words named = WORDS("-o", outputs.count ? outputs.at[0] : NULL);
    if (outputs.count && !command_has(command, "-o") &&
        !str_ends(outputs.at[0], platform.object_suffix))
        command_append(command, &named);
}

/* A cache sees only the word, and machines with other GPUs may share it. */
static void key_native_gpus(struct command *command, const struct plan_input *input)
{
    const struct words names =
        gpus_names(input->native_gpus ? input->native_gpus : &input->local_gpus);
    const struct words key =
        WORDS(str_format("-Xcompiler=-DNVCC_SAFE_NATIVE=%s", words_join(&names, "_")));
    command_append(command, &key);
}

struct command launcher_prepare(struct launch *launch, const struct call *call,
                                const struct plan *plan, const struct outputs *outputs)
{
    /* Neither cache reads the flag variables, or an options file quite as nvcc does. */
    struct command command = command_copy(&plan->command);
    command_open_groups(&command, GROUP_VARIABLE);
    command_open_groups(&command, GROUP_OPTIONS_FILE);
    const char *ccbin = system_env("NVCC_CCBIN");
    const struct words named_compiler = WORDS("-ccbin", ccbin);
    if (ccbin && !command_has(&command, "-ccbin") &&
        version_compare(call->toolkit.version, (struct version){12, 6}) >= 0)
        command_append(&command, &named_compiler);

    if (str_equal(command_value(&command, "-arch"), "native"))
        key_native_gpus(&command, &call->input);
    if (plan->launcher == LAUNCHER_CCACHE) {
        /*
         * ccache sees neither what is done inside the stages, nor the nvcc behind a script, nor the
         * flags that the stages take from files and variables.
         */
        struct unit_facts facts = plan->facts;
        /* These say nothing of an object that gets made. */
        facts.nvrtc_wrapper = facts.guard_folder = NULL;
        facts.retargeting =
            facts.retargeting == RETARGETING_UNTRIED ? RETARGETING_WORKS : facts.retargeting;
        uint64_t hash = hash_string(
            HASH_START, str_format(NVCC_SAFE_VERSION " %d %s %s %s", EDITS_REVISION,
                                   call->toolkit.release ? call->toolkit.release : "",
                                   words_join(&plan->stage_edits, " "), facts_print(&facts)));
        hash = influences_of_variables(influences_of_files(hash, call, &plan->command));
        const struct words key =
            WORDS(str_format("-Xcompiler=-DNVCC_SAFE_EDITS=0x%s", hash_name(hash)));
        command_append(&command, &key);
        present_as_compile(&command);
        name_output(&command, plan);
        spell_for_ccache(&command);
        use_depend_mode(launch, &command);
        const struct drafts drafts = outputs_drafts(outputs);
        if (drafts.count)
            name_draft(&command, &drafts.at[0]);
    } else {
        launch->supervised = false;
    }
    launch->process.program = NULL;
    launch->process.argv = WORDS(call->context.settings.launcher, call->compiler.path);
    return command;
}
