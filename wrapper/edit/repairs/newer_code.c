/*
 * We serve a GPU from the PTX of an older architecture, which spares a compile. But the host may
 * choose a kernel by the GPU, and that kernel may have no code for the older architecture.
 *
 * Takes:  #if __CUDA_ARCH__ >= 800  sum = __reduce_add_sync(all, x);  #endif
 * Leaves: #if __CUDA_ARCH__ >= 800  sum = __reduce_add_sync(all, x);  #else  sum = add(x);  #endif
 */
#include "wrapper/edit/repairs/repairs.h"

#include <string.h>

/* At most it traps, or prints that it was compiled for the wrong GPU. */
static bool does_no_work(const struct ptx_function *function)
{
    if (!function->is_kernel || ptx_is_library_code(function))
        return false;
    LIST_EACH (const struct ptx_statement, statement, &function->statements) {
        const bool writes = statement->op == PTX_ST || statement->op == PTX_ATOM;
        if ((writes && !(statement->traits & (PTX_PRIVATE | PTX_SHARED))) ||
            statement->op == PTX_SUST || (statement->op == PTX_CALL && !calls_print(statement)))
            return false;
    }
    return true;
}

static bool has_idle_kernel(const struct ptx_module *module)
{
    LIST_EACH (const struct ptx_function, function, &module->functions)
        if (does_no_work(function))
            return true;
    return false;
}

static bool mentions_arch(struct edit_subject *subject)
{
    const struct words files = source_own_files(&subject->source);
    WORDS_EACH (file, &files) {
        const struct text written = subject->tools->read_file(*file);
        if (strstr(text_string(&written), "__CUDA_ARCH__"))
            return true;
    }
    return false;
}

/* The lowest architecture up to the GPU for which the ladder has the code that is missing, or 0. */
static int first_with_code(const struct ladder *ladder, struct derivation derivation, bool idle)
{
    const int now = ladder_taken(ladder, derivation.from);
    const bool missing = now == TAKES_NONE || (now >= 0 && !ladder->branches.at[now].has_code);
    for (int arch = derivation.from + 1; (idle || missing) && arch <= derivation.gpu; arch++) {
        const int taken = ladder_taken(ladder, arch);
        if (taken == TAKES_UNKNOWN && idle && ladder->highest == (uint64_t)arch * 10)
            return arch;
        /* A whole function that only newer GPUs have cannot be called where it is missing. */
        if (taken >= 0 && taken != now && ladder->branches.at[taken].has_code &&
            (idle || !ladder->branches.at[taken].provides))
            return arch;
    }
    return 0;
}

static void ask_for(int arch, struct place place, struct results *results)
{
    LIST_PUSH(&results->findings,
              (struct finding){FINDING_UNREADY, RULE_NEWER_CODE, place, str_format("%d", arch)});
}

static void examine(struct edit_subject *subject, struct derivation derivation,
                    struct results *results)
{
    const bool idle = has_idle_kernel(&subject->module);
    const struct ladders *ladders = subject_ladders(subject);
    LIST_EACH (const struct ladder, ladder, ladders) {
        const int arch = first_with_code(ladder, derivation, idle);
        if (arch) {
            ask_for(arch, ladder->branches.at[0].directive.place, results);
            return;
        }
    }
    /* The test is behind a macro or in C++, so only a compile for the GPU can tell. */
    if (idle && !ladders->count && subject->facts->has_wanted_gpu && mentions_arch(subject))
        ask_for(derivation.gpu, subject_unit(subject), results);
}

void find_newer_code(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct derivation, derivation, &subject->facts->derivations)
        if (derivation->from == subject->arch)
            examine(subject, *derivation, results);
}
