#include "wrapper/call/call.h"

#include "rules/foresight.h"
#include "wrapper/base/command_line.h"
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/jobs.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/call/compiler_cache.h"
#include "wrapper/config/hook_variables.h"
#include "wrapper/plan/age.h"
#include "wrapper/shim/host_steps.h"
#include "wrapper/survey/cross_build.h"
#include "wrapper/survey/early_macros.h"
#include "wrapper/survey/flag_files.h"
#include "wrapper/survey/link_inputs.h"
#include "wrapper/survey/local_gpus.h"
#include "wrapper/survey/other_toolkit_paths.h"
#include "wrapper/survey/project_age.h"
#include "wrapper/survey/retarget_probe.h"
#include "wrapper/survey/source_signs.h"
#include "wrapper/toolchain/toolkits.h"

#include <string.h>

struct invocation invocation_of(const char *name, const struct words *arguments)
{
    /* nvcc would refuse any such word as an input, having no extension that it knows. */
    const char *first =
        arguments->count && arguments->at[0][0] != '-' ? path_program(arguments->at[0]) : "";
    const bool launcher = str_starts(first, "nvcc") && input_kind_of(first) == INPUT_OTHER &&
                          (str_equal(first, "nvcc") || file_find_programs(arguments->at[0]).count);
    return (struct invocation){.name = name,
                               .compiler = launcher ? arguments->at[0] : NULL,
                               .arguments = words_from(arguments, launcher)};
}

bool call_begin(struct call *call, const struct invocation *invocation, const char **error)
{
    *call = (struct call){.invocation = *invocation};
    if (!context_load(&call->context, error))
        return false;
    helpers_limit(call->context.settings.timeout_seconds);
    /* We may be both the launcher and the compiler. */
    const char *named = invocation->compiler;
    if (named && str_equal(path_program(named), "nvcc-safe"))
        named = NULL;
    const struct compiler_search search = {named, invocation->compiler ? NULL : invocation->name};
    return toolchain_find(&call->compiler, &call->context, search, error);
}

/* Only a regular file: reading a pipe would take its contents away from nvcc. */
static const char *read_options_file(const char *path, size_t limit, enum group_kind kind)
{
    FILE *stream = file_info(path).kind == FILE_REGULAR ? file_open(path, "rb") : NULL;
    if (!stream)
        return NULL;
    struct text content = {0};
    char buffer[1 << 14];
    for (size_t size; content.size <= limit && (size = fread(buffer, 1, sizeof buffer, stream));)
        text_add_bytes(&content, buffer, size);
    (void)fclose(stream);
    /* MSVC reads such response files. nvcc and gcc refuse them, and that error must stand. */
    if (content.size <= limit && kind == GROUP_RESPONSE_FILE && platform.windows)
        content = text_from_utf16(&content);
    return strlen(text_string(&content)) == content.size ? text_string(&content) : NULL;
}

static void find_spare_threads(struct plan_input *input)
{
    /* About the memory that cicc needs for a unit that is worth using threads for. */
    const uint64_t bytes_per_thread = UINT64_C(1) << 30;
    /* With threads, nvcc sends each stage's output to a file there, and does not quote the name. */
    const char *temporary = system_folder(FOLDER_TEMPORARY);
    if (!str_equal(shell_quote(temporary), temporary))
        return;
    const struct job_room room = job_room();
    const uint64_t fit = room.free_memory / bytes_per_thread;
    input->spare_threads = fit < (uint64_t)room.cores ? (int)fit : room.cores;
    input->job_server = room.server;
}

static void find_gpus(struct call *call)
{
    const struct context *context = &call->context;
    const bool native = str_equal(command_value(&call->command, "-arch"), "native");
    if (native || context->settings.targets.local) {
        const struct gpu_survey survey = local_gpus(context->cache);
        call->input.local_gpus = gpu_survey_archs(&survey);
    }
    /*
     * Asking takes a tenth of a second, and usually gives the same answer. But a cache key must be
     * exact.
     */
    struct gpus gpus = {0};
    if (native &&
        (gpus_may_be_hidden() || context->settings.launcher || call->invocation.moved_cache) &&
        native_gpus(&gpus, &call->toolkit, context->cache))
        call->input.native_gpus = mem_copy(&gpus, sizeof gpus);
}

bool call_prepare(struct call *call, const char **error)
{
    struct context *context = &call->context;
    struct cache *cache = context_open_cache(context, CACHE_FOR_BUILD);
    call->toolkit = compiler_toolkit(&call->compiler, cache);
    if (helpers_were_troubled())
        words_add(&context->settings.warnings,
                  "nvcc was killed, crashed or hung twice when asked for its version and options. "
                  "Repairs may be missing, so build this again when the machine is healthy");

    const struct command_source source = {&call->toolkit.options, system_env("NVCC_PREPEND_FLAGS"),
                                          system_env("NVCC_APPEND_FLAGS"), read_options_file,
                                          file_exists};
    if (!command_parse(&call->command, &call->invocation.arguments, &source, error))
        return false;

    const char *ccbin = system_env("NVCC_CCBIN");
    call->input = (struct plan_input){
        .command = &call->command,
        .missing_nvcc = call->invocation.missing,
        .surroundings = {system_cwd(), ccbin ? ccbin : platform.host_compiler},
        .toolkit = &call->toolkit,
        .library_folder = call->toolkit.library_folder,
        .table = &context->table,
        .rules = &context->rules,
        .settings = &context->settings,
        .under_run = system_env(REDIRECT_WRAPPER_VARIABLE) != NULL,
        .only_launcher =
            call->invocation.compiler && file_same(call->invocation.compiler, call->compiler.path),
    };
    const struct unit unit = unit_describe(&call->command, &call->input.surroundings);
    call->input.host_sources = host_sources_read(&call->command, unit.host);
    if (unit.mode != MODE_INFORM)
        find_gpus(call);
    /* The result of a cross build never runs on this machine's GPUs. */
    if (call->input.local_gpus.count && is_cross_build(&call->command, &unit, cache)) {
        if (!call->input.native_gpus)
            call->input.native_gpus = mem_copy(&call->input.local_gpus, sizeof(struct gpus));
        call->input.local_gpus = (struct gpus){0};
    }
    if (unit.has_cuda_source)
        call->input.retargeting = retargeting_recall(&call->compiler, &call->toolkit, cache);
    launcher_survey(call, &unit);
    if (context->settings.threads && unit.has_cuda_source)
        find_spare_threads(&call->input);
    if (unit.mode >= MODE_DEVICE_LINK)
        call->input.link_units = link_inputs_read(&call->command, &unit);
    return true;
}

static void give_rules_the_call(struct call *call)
{
    struct plan_input *input = &call->input;
    const struct plan given = {.unit = unit_describe(input->command, &input->surroundings)};
    if (!input->inquiry) {
        input->inquiry = inquiry_new(input->command, input->toolkit, input->driver == DRIVER_NVCC);
        input->source_signs = source_signs_read(&given.unit);
        input->toolkit_paths = toolkit_paths_of(input);
    }
    call->circumstances = plan_circumstances(&given, input);
    call->context.rules.circumstances = &call->circumstances;
}

/* Old C and C++ may compile with no error, and still need its old meaning and the guard. */
static void date_host_unit(struct call *call)
{
    struct plan_input *input = &call->input;
    if (input->driver != DRIVER_CUDA_HOST || input->project_always_counts)
        return;
    const struct unit unit = unit_describe(input->command, &input->surroundings);
    if (!unit.sources.count || unit.probe || unit.mode < MODE_COMPILE)
        return;
    input->project_always_counts = true;
    input->project = project_signs_for_host(unit.sources.at[0], input->settings->dir);
    call->project_is_assumed &= !input->project.oldest_target && !input->project.newest_toolkit;
}

static void foresee(struct plan_input *input, enum foresight_round round)
{
    if (input->evidence.foreseen_rounds & SET_OF(round))
        return;
    input->evidence.foreseen_rounds |= SET_OF(round);
    const struct unit unit = unit_describe(input->command, &input->surroundings);
    const struct firings foreseen = rules_foreseen(input->rules, round, input->command, &unit);
    LIST_EACH (const struct firing, firing, &foreseen)
        LIST_PUSH(&input->evidence.firings, *firing);
}

/* Valid code has warnings too, so for nvcc's calls they are not worth a search. */
static bool needs_repair(const struct plan_input *input)
{
    LIST_EACH (const struct firing, firing, &input->evidence.firings)
        if (!firing->by_warning || input->driver != DRIVER_NVCC)
            return true;
    return false;
}

/* These signs take time to find: in the link's inputs, the unit's headers and the project's tree.
 */
static void seek_signs_of_age(struct plan_input *input)
{
    if (input->age_was_sought || !needs_repair(input))
        return;
    input->age_was_sought = true;
    const struct unit unit = unit_describe(input->command, &input->surroundings);
    if (unit.mode == MODE_LINK)
        input->old_object = link_inputs_find_old(input->command, &unit);
    const struct age_verdict own = age_of(input);
    const struct words *inputs = unit.sources.count ? &unit.sources : &unit.binaries;
    if (!own.oldest_target && !input->project.oldest_target && input->driver != DRIVER_HOST &&
        inputs->count)
        input->project = cuda_project_signs(inputs->at[0]);
    if (!own.follows_library && unit.sources.count && age_of(input).for_rules == AGE_MODERN) {
        const struct words used = rules_libraries_used(input->rules, input->command, &unit);
        words_extend(&input->source_signs.namespaces, &used);
    }
}

struct plan call_plan(struct call *call)
{
    date_host_unit(call);
    give_rules_the_call(call);
    foresee(&call->input, FORESEE_FOR_ANY_AGE);
    if (call->input.evidence.firings.count) {
        call->input.early_macros = early_macros_of(&call->input);
        seek_signs_of_age(&call->input);
        give_rules_the_call(call);
    }
    if (call->circumstances.age == AGE_OLD)
        foresee(&call->input, FORESEE_FOR_OLD);
    const struct plan plan = plan_make(&call->input);
    if (call->input.retargeting != RETARGETING_UNTRIED ||
        !(plan.retargets || call->input.evidence.needs_lock_step))
        return plan;
    call->input.retargeting =
        retargeting_probe(&call->compiler, &call->toolkit, call->context.cache);
    return plan_make(&call->input);
}

bool call_relies_on_project(const struct call *call, const struct plan *plan)
{
    if (!call->project_is_assumed)
        return false;
    WORDS_EACH (source, &plan->unit.sources)
        if (host_edits_read(&plan->stage_edits, *source))
            return true;
    return call->input.evidence.firings.count || plan->changes.count || plan->warnings.count ||
           plan->refusals.count;
}

bool call_check_project(struct call *call, struct plan *plan)
{
    const bool holds = !call->project_is_assumed || cuda_project_holds(plan->unit.sources.at[0]);
    call->project_is_assumed = false;
    if (holds)
        return true;
    call->input.driver = DRIVER_HOST;
    call->input.project = (struct project_signs){0};
    call->input.evidence = (struct evidence){0};
    *plan = call_plan(call);
    return false;
}
