/* Checks by compiling, because only the toolkit's headers know which host compilers they accept. */
#include "wrapper/diagnosis/checkup.h"

#include "wrapper/base/file.h"
#include "wrapper/base/machine.h"
#include "wrapper/base/path.h"
#include "wrapper/base/process.h"
#include "wrapper/base/system.h"
#include "wrapper/survey/build.h"
#include "wrapper/survey/sanitizer.h"
#include "wrapper/toolchain/host_compiler.h"
#include "wrapper/toolchain/msvc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define OUR_ERROR "nvcc-safe: error: "
#define OUR_FIX "nvcc-safe: fix: "
#define VERSION_MARK "int headers_version = "

static const char source[] =
    "#include <stdio.h>\n" VERSION_MARK "CUDART_VERSION;\n"
    "__device__ int answer;\n"
    "__global__ void multiply(int a, int b) { answer = a * b; }\n"
    "int main()\n"
    "{\n"
    "    int got = 0;\n"
    "    multiply<<<1, 1>>>(6, 7);\n"
    "    cudaError_t error = cudaGetLastError();\n"
    "    if (!error)\n"
    "        error = cudaMemcpyFromSymbol(&got, answer, sizeof got);\n"
    "    if (error)\n"
    "        printf(\"error %d, \\\"%s\\\"\\n\", (int)error, cudaGetErrorString(error));\n"
    "    else if (got != 42)\n"
    "        printf(\"error: it computed %d for 6 * 7\\n\", got);\n"
    "    return got != 42;\n"
    "}\n";

struct answer {
    bool succeeded;
    struct words lines;    /* stderr, then stdout */
    const char *complaint; /* the most useful line about a failure */
};

static const char *line_with(const struct words *lines, const char *part)
{
    WORDS_EACH (line, lines)
        if (strstr(*line, part))
            return *line;
    return NULL;
}

static const char *text_after(const struct words *lines, const char *prefix)
{
    const char *line = line_with(lines, prefix);
    return line ? strstr(line, prefix) + strlen(prefix) : NULL;
}

/* The cause and the fix that a failed call of ours printed, or NULL. */
static const char *our_advice(const struct words *lines)
{
    const char *cause = text_after(lines, OUR_ERROR);
    const char *fix = text_after(lines, OUR_FIX);
    return cause && fix ? str_format("%s; %s", cause, fix) : cause;
}

static struct answer try_command(struct words argv, struct words environment)
{
    const struct process process = {.argv = argv,
                                    .environment = environment,
                                    .streams = STREAMS_CAPTURED,
                                    .timeout_ms = 120000};
    struct output output = {0};
    const struct process_end end = process_run(&process, &output);
    struct answer answer = {.succeeded = process_succeeded(&end),
                            .lines =
                                words_split(str_format("%s\n%s", output_head(&output, STREAM_ERR),
                                                       output_head(&output, STREAM_OUT)),
                                            "\r\n")};
    const char *const choices[] = {line_with(&answer.lines, "error"),
                                   line_with(&answer.lines, "fatal"),
                                   answer.lines.count ? answer.lines.at[0] : end.description,
                                   str_format("exit status %d", end.status)};
    for (size_t i = 0; !answer.complaint; i++)
        answer.complaint = choices[i];
    return answer;
}

/* A new private folder in which a program can be run, or NULL. */
static const char *make_workshop(const struct checkup *checkup)
{
    const char *const parents[] = {system_folder(FOLDER_TEMPORARY), checkup->context.settings.dir};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        struct volume volume;
        if (!parents[i] || !machine_volume(parents[i], &volume) || !volume.runs_programs)
            continue;
        const char *folder =
            path_join(parents[i], str_format("nvcc-safe-doctor-%" PRId64 "-%" PRId64, system_pid(),
                                             system_time_us()));
        if (file_info(folder).kind != FILE_MISSING || !file_make_folders(folder) ||
            !file_info(folder).trusted)
            continue;
        if (file_write(path_join(folder, "trial.cu"), source, strlen(source), FILE_DATA))
            return folder;
        (void)file_remove(folder);
    }
    return NULL;
}

static void check_headers(struct checkup *checkup, const char *preprocessed)
{
    struct text content = {0};
    (void)file_read(preprocessed, 64 << 20, &content);
    const char *mark = strstr(text_string(&content), VERSION_MARK);
    const char *digits = mark ? mark + strlen(VERSION_MARK) : "";
    /* gcc puts a line marker in front of a system header's macro. */
    while (char_is_space(*digits) || *digits == '#')
        digits += *digits == '#' ? strcspn(digits, "\n") : 1;
    const long number = strtol(digits, NULL, 10) % 1000000;
    const struct version headers = {(int)(number / 1000), (int)(number % 1000 / 10)};
    if (headers.major && version_compare(headers, checkup->toolkit.version) != 0)
        checkup_add(
            checkup, HEALTH_PROBLEM, "headers",
            str_format("nvcc is CUDA %s, but the headers that it finds are those of CUDA %s",
                       version_name(checkup->toolkit.version), version_name(headers)),
            "remove the other toolkit's -I from NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, or "
            "install the same version of nvcc and the runtime headers");
    else if (headers.major)
        checkup_add(checkup, HEALTH_OK, "headers",
                    str_format("CUDA %s, as nvcc is", version_name(headers)), NULL);
}

static const char *describe_host_compiler(void)
{
    const char *named =
        system_env("NVCC_CCBIN") ? system_env("NVCC_CCBIN") : platform.host_compiler;
    const char *program =
        file_info(named).kind == FILE_FOLDER ? path_join(named, platform.host_compiler) : named;
    const struct answer answer = try_command(WORDS(program, "--version"), (struct words){0});
    return answer.lines.count ? answer.lines.at[0] : program;
}

static const char *host_compiler_fix(const struct toolkit *toolkit, const char *refusal)
{
    const struct host_limit limit = host_limit_of(toolkit);
    const char *installed = strstr(refusal, "GNU") ? host_compiler_within(limit) : NULL;
    if (installed)
        return str_format("name %s with -ccbin, or install a newer toolkit", installed);
    return str_format("install %s and name it with -ccbin, or install a newer toolkit",
                      strstr(refusal, "GNU") ? host_compiler_package(limit)
                                             : "a supported version");
}

static const char *msvc_fix(const struct toolkit *toolkit)
{
    const char *installed = msvc_version_within(toolkit);
    return installed ? str_format("use MSVC %s, which is installed: run `vcvarsall x64 "
                                  "-vcvars_ver=%s` before the build",
                                  installed, installed)
                     : "choose a pair from the table in the manual's page windows.md";
}

/* If a small kernel needs a repair on this system, every unit does. */
static void check_system_repairs(struct checkup *checkup, const struct answer *built)
{
    const struct words names = WORDS("glibc-sinpi", "glibc-rsqrt", FORCED_HOST_RULE);
    WORDS_EACH (name, &names) {
        const struct rule *rule = rules_find(&checkup->context.rules, *name);
        if (rule && line_with(&built->lines, str_format("[%s]", *name)))
            checkup_add(checkup, HEALTH_WARNING, "host",
                        str_format("%s, so nothing builds without nvcc-safe's repair [%s]",
                                   rule->reason, *name),
                        rule->fix);
    }
}

/* `builds` is whether the kernel compiled through us. */
static void check_host_compiler(struct checkup *checkup, const struct answer *bare, bool builds)
{
    const char *host = describe_host_compiler();
    const char *refusal = line_with(&bare->lines, "-- unsupported ");
    if (refusal) {
        refusal = strstr(refusal, "unsupported ");
        const char *advice = strstr(refusal, " The nvcc flag");
        checkup_add(checkup, builds ? HEALTH_WARNING : HEALTH_PROBLEM, "host",
                    str_format("CUDA %s refuses %s: %s%s", version_name(checkup->toolkit.version),
                               host,
                               advice ? str_slice(refusal, (size_t)(advice - refusal)) : refusal,
                               builds ? " nvcc-safe works around that." : ""),
                    platform.windows ? msvc_fix(&checkup->toolkit)
                                     : host_compiler_fix(&checkup->toolkit, refusal));
    } else if (line_with(&bare->lines, "Cannot find compiler 'cl.exe'")) {
        const char *found = msvc_for(&checkup->toolkit);
        checkup_add(checkup, found ? HEALTH_WARNING : HEALTH_PROBLEM, "host",
                    found ? str_format("cl.exe is not on PATH, so nvcc-safe gives nvcc "
                                       "%s [" ABSENT_MSVC_RULE "]",
                                       found)
                          : "cl.exe is not on PATH, and no Visual Studio with it was found",
                    found ? "build in Visual Studio's x64 Native Tools Command Prompt"
                          : INSTALL_MSVC_ADVICE);
    } else if (bare->succeeded) {
        checkup_add(checkup, HEALTH_OK, "host", host, NULL);
    } else {
        checkup_add(checkup, builds ? HEALTH_WARNING : HEALTH_PROBLEM, "host",
                    str_format("nvcc cannot preprocess with %s: %s", host, bare->complaint),
                    platform.windows ? "run this in Visual Studio's x64 Native Tools Command Prompt"
                                     : "check that a C++ compiler (g++) is installed and on PATH");
    }
}

static void check_launch(struct checkup *checkup, const char *program)
{
    if (!checkup->survey.gpus.count) {
        checkup_add(checkup, HEALTH_NOTE, "run", "not tried, because there is no GPU", NULL);
        return;
    }
    const struct answer launch = try_command(WORDS(program), (struct words){0});
    if (launch.succeeded)
        checkup_add(checkup, HEALTH_OK, "run",
                    "the kernel ran on the GPU and computed the right answer", NULL);
    else
        checkup_add(checkup, HEALTH_PROBLEM, "run",
                    str_format("the kernel did not run: %s", launch.complaint),
                    "fix the problems listed above; if there are none, check CUDA_VISIBLE_DEVICES "
                    "and nvidia-smi");
}

static void point_to_check(struct checkup *checkup)
{
    const char *what = "`nvcc-safe check -- PROGRAM` finds run-time errors that print nothing";
    if (sanitizer_find(&checkup->toolkit))
        checkup_add(checkup, HEALTH_NOTE, "check", what, NULL);
    else
        checkup_add(checkup, HEALTH_NOTE, "check",
                    str_format("%s, but compute-sanitizer is missing", what),
                    "install it: " SANITIZER_INSTALL_ADVICE);
}

static void try_in(struct checkup *checkup, const char *folder)
{
    const char *unit = path_join(folder, "trial.cu");
    const char *preprocessed = path_join(folder, "trial.ii");
    const char *program = path_join(folder, str_format("trial%s", platform.program_suffix));
    const char *nvcc = checkup->compiler.path;
    const struct words guard = compiler_environment(&checkup->compiler);
    const struct answer bare = try_command(WORDS(nvcc, "-E", unit, "-o", preprocessed), guard);
    if (!bare.succeeded)
        (void)try_command(
            WORDS(nvcc, "-allow-unsupported-compiler", "-E", unit, "-o", preprocessed), guard);
    /* With a log of its own, so that the trial shows in no report. */
    const struct answer built = try_command(
        WORDS(system_self(), nvcc, unit, "-o", program),
        WORDS(str_format("NVCC_SAFE_DIR=%s", path_join(folder, "cache")), BUILD_VARIABLE "=none"));

    check_host_compiler(checkup, &bare, built.succeeded);
    check_system_repairs(checkup, &built);
    check_headers(checkup, preprocessed);
    if (!built.succeeded) {
        checkup_add(checkup, HEALTH_PROBLEM, "compile",
                    str_format("a small kernel does not build: %s", built.complaint),
                    our_advice(&built.lines));
        return;
    }
    checkup_add(checkup, HEALTH_OK, "compile", "a small kernel builds through nvcc-safe", NULL);
    check_launch(checkup, program);
    if (!platform.windows)
        point_to_check(checkup);
}

void check_by_trial(struct checkup *checkup)
{
    if (!toolkit_is_known(&checkup->toolkit))
        return;
    process_catch_interrupts();
    const char *folder = system_self() ? make_workshop(checkup) : NULL;
    if (!folder) {
        checkup_add(
            checkup, HEALTH_WARNING, "compile",
            "not tried, since neither the temporary folder nor the cache can hold a program", NULL);
        return;
    }
    try_in(checkup, folder);
    (void)file_remove(folder);
    process_exit_if_interrupted();
}
