/* Linked into a program with --wrap, in front of NVRTC. It gives old kernels a live target, their
 * shuffles and votes, and Pascal's warp scheduling where their lanes exchange data and none waits.
 * Each compile is judged by itself, and one that is not old passes through as it is. */
#include "nvrtc/gpu.h"
#include "nvrtc/old_forms.h"
#include "nvrtc/options.h"
#include "nvrtc/repairs.h"
#include "nvrtc/rewrite.h"
#include "nvrtc/waits.h"
#include "nvrtc/yields.h"

#define WRAPPER __attribute__((weak, visibility("hidden")))

enum { SUCCESS = 0, OUT_OF_MEMORY = 1, COMPILATION_FAILED = 6 };
enum { VOLTA = 70, MOST_TARGETS = 256 };

struct _nvrtcProgram;
typedef struct _nvrtcProgram *nvrtcProgram;
int __real_nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                              int count, const char *const *headers,
                              const char *const *header_names);
int __real_nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options);
int __real_nvrtcDestroyProgram(nvrtcProgram *program);
int __real_nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
int __real_nvrtcGetPTX(nvrtcProgram program, char *ptx);
int __real_nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
int __real_nvrtcGetCUBIN(nvrtcProgram program, char *cubin);
int nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
int nvrtcGetProgramLog(nvrtcProgram program, char *log);
int nvrtcGetNumSupportedArchs(int *count);
int nvrtcGetSupportedArchs(int *numbers);

struct compile {
    nvrtcProgram program;
    const char *const *given;
    int count;
    int lowest;       /* of the targets that this NVRTC has */
    bool was_dead;    /* the target that counts, which is the last, is one that NVRTC has dropped */
    bool wants_cubin; /* and it was a real one */
    int target;       /* in place of each dead one */
    bool is_real;     /* that is named as sm_XX */
    bool forms[FORM_COUNT];
};

/* The lowest target from `least` on that this NVRTC has, or 0. */
static int supported_from(int least)
{
    int numbers[MOST_TARGETS] = {0};
    int count = 0;
    if (nvrtcGetNumSupportedArchs(&count) || count > MOST_TARGETS ||
        nvrtcGetSupportedArchs(numbers))
        return 0;
    for (int i = 0; i < count; i++)
        if (numbers[i] >= least)
            return numbers[i];
    return 0;
}

static bool is_dead(const struct compile *compile, struct target_option option)
{
    return option.old_number && option.old_number < compile->lowest;
}

static void read_targets(struct compile *compile)
{
    compile->target = compile->lowest = supported_from(0);
    for (int i = 0; i < compile->count;) {
        const struct target_option option = read_option(compile->given + i, compile->count - i);
        if (option.is_target) {
            compile->was_dead = is_dead(compile, option);
            compile->wants_cubin = compile->was_dead && option.is_real;
        }
        i += option.count;
    }
}

static bool has_old_forms(const struct compile *compile)
{
    return compile->forms[FORM_SHUFFLES] || compile->forms[FORM_VOTES];
}

static int run(const struct compile *compile)
{
    const char **options =
        (const char **)calloc((size_t)compile->count + FORM_COUNT + 1, sizeof *options);
    if (!options)
        return OUT_OF_MEMORY;
    char target[32];
    (void)snprintf(target, sizeof target, "-arch=%s_%d", compile->is_real ? "sm" : "compute",
                   compile->target);
    int count = 0;
    if (has_old_forms(compile))
        options[count++] = "--pre-include=" OLD_FORMS_NAME;
    for (int form = 0; form < FORM_COUNT; form++)
        if (compile->forms[form])
            options[count++] = form_options[form];
    for (int i = 0; i < compile->count;) {
        const struct target_option option = read_option(compile->given + i, compile->count - i);
        if (is_dead(compile, option))
            options[count++] = target;
        for (int k = 0; !is_dead(compile, option) && k < option.count; k++)
            options[count++] = compile->given[i + k];
        i += option.count;
    }
    const int result = __real_nvrtcCompileProgram(compile->program, count, options);
    free((void *)options);
    return result;
}

/* The log, the PTX or the cubin, which the caller frees. NULL if there is none. */
static char *fetch(nvrtcProgram program, int (*get_size)(nvrtcProgram, size_t *),
                   int (*get)(nvrtcProgram, char *))
{
    size_t size = 0;
    char *text = get_size(program, &size) || !size ? NULL : calloc(size + 1, 1);
    if (!text || get(program, text) == SUCCESS)
        return text;
    free(text);
    return NULL;
}

static bool failed_with(const struct compile *compile, int result, const char *message)
{
    char *log = result == COMPILATION_FAILED
                    ? fetch(compile->program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)
                    : NULL;
    const bool found = log && strstr(log, message);
    free(log);
    return found;
}

static int run_with(struct compile *compile, enum old_form form)
{
    compile->forms[form] = true;
    return run(compile);
}

static int run_until_it_builds(struct compile *compile)
{
    static const char lacks_sync[] = "without '.sync' is not supported";
    /* Without them, a kernel's own overload for doubles would call itself and give no error. */
    compile->forms[FORM_SHUFFLES] = compile->was_dead && compile->target >= VOLTA;
    int result = run(compile);
    if (compile->forms[FORM_SHUFFLES] && failed_with(compile, result, "__shfl")) {
        /* The kernel may have its own for today's GPUs. */
        compile->forms[FORM_SHUFFLES] = false;
        result = run(compile);
    }
    if (failed_with(compile, result, "identifier \"__shfl"))
        result = run_with(compile, FORM_SHUFFLES);
    if (failed_with(compile, result, lacks_sync))
        result = run_with(compile, FORM_VOTES);
    if (!failed_with(compile, result, lacks_sync))
        return result;
    if (run_with(compile, FORM_SHORT_VOTES) == SUCCESS)
        return SUCCESS;
    /* These macros have common names, and the log must not show errors that only they caused. */
    compile->forms[FORM_SHORT_VOTES] = false;
    return run(compile);
}

/* What a program's PTX says of the scheduling that it needs. */
struct study {
    char *ptx;
    struct statements list;
    int target;
    bool has_old_instructions;
    bool may_exchange;     /* its lanes may count on moving as one */
    bool surely_exchanges; /* and that is worth a warning if they cannot */
    bool may_wait;
};

static struct study study_of(const struct compile *compile)
{
    struct study study = {.ptx =
                              fetch(compile->program, __real_nvrtcGetPTXSize, __real_nvrtcGetPTX)};
    const bool is_old = compile->was_dead || has_old_forms(compile);
    if (!study.ptx || (!is_old && !strstr(study.ptx, "vote.") && !strstr(study.ptx, "shfl.")))
        return study;
    study.list = statements_of(study.ptx);
    const struct statement *const end = study.list.at + study.list.count;
    for (const struct statement *at = study.list.at; at < end; at++) {
        struct span target = at->operands;
        if (is_target(at) && span_is(span_take(&target, "_"), "sm"))
            study.target = span_number(target);
        study.has_old_instructions |= is_old_warp_instruction(at);
    }
    if (!is_old && !study.has_old_instructions)
        return study;
    study.may_wait = mark_waits(&study.list);
    study.surely_exchanges = compile->forms[FORM_VOTES] || strstr(study.ptx, OLD_CALL_MARK) ||
                             study.has_old_instructions;
    for (const struct statement *at = study.list.at; at < end; at++) {
        study.may_exchange |= is(at, "st") && has(at, "volatile");
        study.surely_exchanges |=
            is(at, "ld") && has(at, "volatile") && has(at, "shared") && !at->waits;
    }
    study.may_exchange |= study.surely_exchanges;
    return study;
}

static void study_free(const struct study *study)
{
    free(study->list.at);
    free(study->ptx);
}

static void warn_of_scheduling(const char *cause, struct span what)
{
    (void)fprintf(stderr,
                  "nvcc-safe: warning: an old kernel that NVRTC compiled %s%.*s, so it cannot keep "
                  "lock-step scheduling. Put __syncwarp() where its lanes exchange data "
                  "[old-nvrtc]\n",
                  cause, PRINTED(what));
}

static bool wants_lock_step(const struct study *study)
{
    return study->target >= VOLTA && study->may_exchange && !study->may_wait;
}

static int take_cubin(nvrtcProgram program, const struct study *study, struct repair *repair)
{
    if (__real_nvrtcGetCUBINSize(program, &repair->cubin_size) || !repair->cubin_size)
        return SUCCESS;
    repair->cubin = fetch(program, __real_nvrtcGetCUBINSize, __real_nvrtcGetCUBIN);
    if (repair->cubin && wants_lock_step(study))
        remove_yields(repair->cubin, repair->cubin_size);
    return repair->cubin ? SUCCESS : OUT_OF_MEMORY;
}

/* This is a compile of its own, so that the program's PTX stays fit for every GPU. */
static void make_cubin_for_gpu(struct compile compile, struct repair *repair)
{
    const int gpu = current_gpu();
    compile.target = gpu && supported_from(gpu) == gpu ? gpu : compile.lowest;
    compile.is_real = true;
    repair->lacks_cubin = run_until_it_builds(&compile) != SUCCESS;
    if (repair->lacks_cubin)
        return;
    const struct study study = study_of(&compile);
    repair->lacks_cubin = take_cubin(compile.program, &study, repair) != SUCCESS;
    study_free(&study);
}

static int take_ptx(const struct study *study, struct repair *repair)
{
    if (study->target < VOLTA)
        return SUCCESS;
    const struct statement *newer =
        wants_lock_step(study) ? first_beyond_pascal(&study->list) : NULL;
    if (study->surely_exchanges && study->may_wait)
        warn_of_scheduling("may wait for another thread", span_of(""));
    if (study->surely_exchanges && newer) {
        struct span text = newer->whole;
        warn_of_scheduling("uses ", span_take(&text, BLANKS));
    }
    const bool for_pascal = wants_lock_step(study) && !newer;
    if (!for_pascal && !study->has_old_instructions)
        return SUCCESS;
    repair->ptx = rewrite(study->ptx, &study->list, for_pascal);
    return repair->ptx ? SUCCESS : OUT_OF_MEMORY;
}

/* CUDA 12's lowest target has lock-step by itself, which must not hang a kernel that waits. */
static bool needs_volta(const struct compile *compile, const struct study *study)
{
    if (!compile->was_dead || study->target >= VOLTA || !study->may_wait || study->surely_exchanges)
        return false;
    const int gpu = current_gpu();
    return !gpu || gpu >= VOLTA;
}

static int compile_and_repair(struct compile *compile, struct repair *repair)
{
    if (compile->wants_cubin)
        make_cubin_for_gpu(*compile, repair);
    int result = run_until_it_builds(compile);
    if (result != SUCCESS)
        return result;
    struct study study = study_of(compile);
    if (needs_volta(compile, &study)) {
        study_free(&study);
        compile->target = VOLTA;
        result = run_until_it_builds(compile);
        study = study_of(compile);
    }
    if (result == SUCCESS && !compile->was_dead && wants_lock_step(&study))
        result = take_cubin(compile->program, &study, repair);
    if (result == SUCCESS)
        result = take_ptx(&study, repair);
    study_free(&study);
    return result;
}

/* Headers can be given only here. This one does nothing unless a compile includes it. */
WRAPPER int __wrap_nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                                      int count, const char *const *headers,
                                      const char *const *header_names)
{
    const bool is_valid = count == 0 || (count > 0 && headers && header_names);
    const char **texts =
        is_valid ? (const char **)calloc(2 * ((size_t)count + 1), sizeof *texts) : NULL;
    if (!texts)
        return __real_nvrtcCreateProgram(program, source, name, count, headers, header_names);
    const char **names = texts + count + 1;
    for (int i = 0; i < count; i++) {
        texts[i] = headers[i];
        names[i] = header_names[i];
    }
    texts[count] = old_forms_header;
    names[count] = OLD_FORMS_NAME;
    const int result = __real_nvrtcCreateProgram(program, source, name, count + 1, texts, names);
    free((void *)texts);
    return result;
}

WRAPPER int __wrap_nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options)
{
    repair_forget(program);
    if (count < 0 || (count && !options))
        return __real_nvrtcCompileProgram(program, count, options);
    struct compile compile = {.program = program, .given = options, .count = count};
    struct repair repair = {.program = program};
    read_targets(&compile);
    const int result = compile_and_repair(&compile, &repair);
    if (result == SUCCESS)
        return repair_keep(repair) ? SUCCESS : OUT_OF_MEMORY;
    repair_free(&repair);
    return result;
}

WRAPPER int __wrap_nvrtcGetPTXSize(nvrtcProgram program, size_t *size)
{
    const char *repaired = repair_of(program).ptx;
    if (!repaired || !size)
        return __real_nvrtcGetPTXSize(program, size);
    *size = strlen(repaired) + 1;
    return SUCCESS;
}

WRAPPER int __wrap_nvrtcGetPTX(nvrtcProgram program, char *ptx)
{
    const char *repaired = repair_of(program).ptx;
    if (!repaired || !ptx)
        return __real_nvrtcGetPTX(program, ptx);
    memcpy(ptx, repaired, strlen(repaired) + 1);
    return SUCCESS;
}

static int refuse_cubin(void)
{
    (void)fputs(
        "nvcc-safe: error: NVRTC made no machine code in place of this program's old target. "
        "Name the GPU's own target to see why, or load the PTX [old-nvrtc]\n",
        stderr);
    return COMPILATION_FAILED;
}

WRAPPER int __wrap_nvrtcGetCUBINSize(nvrtcProgram program, size_t *size)
{
    const struct repair repair = repair_of(program);
    if (!repair.cubin || !size) {
        const int result = __real_nvrtcGetCUBINSize(program, size);
        return repair.lacks_cubin ? refuse_cubin() : result;
    }
    *size = repair.cubin_size;
    return SUCCESS;
}

WRAPPER int __wrap_nvrtcGetCUBIN(nvrtcProgram program, char *cubin)
{
    const struct repair repair = repair_of(program);
    if (repair.lacks_cubin)
        return refuse_cubin();
    if (!repair.cubin || !cubin)
        return __real_nvrtcGetCUBIN(program, cubin);
    memcpy(cubin, repair.cubin, repair.cubin_size);
    return SUCCESS;
}

WRAPPER int __wrap_nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (program)
        repair_forget(*program);
    return __real_nvrtcDestroyProgram(program);
}
