#include "wrapper/diagnosis/races.h"

#include "wrapper/base/demangle.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/scheduling.h"
#include "wrapper/diagnosis/race_proof.h"
#include "wrapper/syntax/mangled_names.h"

#include <string.h>

/* A function's copy is named $KERNEL$FUNCTION, and lies in that kernel; or FUNCTION$3 after a link.
 */
static const char *owner_of(const char *function)
{
    function += *function == '$';
    return str_slice(function, strcspn(function, "$"));
}

static void demangle_functions(struct faults *races)
{
    struct words names = {0};
    LIST_EACH (const struct fault, race, races)
        if (race->function)
            words_add(&names, mangled_without_unit(owner_of(race->function)));
    if (names.count)
        names = names_demangle(&names);
    size_t next = 0;
    LIST_EACH (struct fault, race, races)
        if (race->function)
            race->function = names.at[next++];
}

/* They hold gigabytes of code, and none of it is the user's. */
static bool is_nvidias(const char *path)
{
    const struct words starts = words_split(
        "libcuda. libcublas libcudnn libcufft libcurand libcusolver libcusparse libnccl libnpp",
        " ");
    WORDS_EACH (start, &starts)
        if (str_starts(path_name(path), *start))
            return true;
    return false;
}

static const char *side_of(const struct fault *race, bool partner)
{
    const char *function = partner && race->partner ? race->partner : race->function;
    return function ? owner_of(function) : "?";
}

static bool is_ordered(const struct text *ptx, size_t entry, void *races)
{
    const struct fault *race = &((const struct faults *)races)->at[entry / 2];
    return race->kind == FAULT_WARP_RACE && !race->beyond_proof &&
           race_is_ordered(ptx, side_of(race, entry % 2),
                           race->lacks_places ? &(struct words){0} : &race->places,
                           race->partner != NULL);
}

/* Each race has two entries: its function and its partner, or else its function twice. */
static struct schedulings schedulings_of(struct faults *races, const struct words *files,
                                         const struct arch_table *table, const struct gpus *gpus)
{
    struct schedulings functions = {0};
    bool in_warp = false;
    LIST_EACH (const struct fault, race, races) {
        LIST_PUSH(&functions, (struct scheduled){.function = side_of(race, false)});
        LIST_PUSH(&functions, (struct scheduled){.function = side_of(race, true)});
        in_warp = in_warp || race->kind == FAULT_WARP_RACE;
    }
    WORDS_EACH (file, files) {
        const struct file_info info = file_info(*file);
        FILE *stream = in_warp && info.kind == FILE_REGULAR && !is_nvidias(*file)
                           ? file_open(*file, "rb")
                           : NULL;
        if (!stream)
            continue;
        const struct mem_mark mark = mem_mark();
        schedulings_read(&functions, stream, info.size, table, gpus,
                         (struct ptx_judge){is_ordered, races});
        mem_release(mark);
        (void)fclose(stream);
    }
    return functions;
}

static bool only_in_lock_step(const struct scheduled *function)
{
    return function->in_lock_step && !function->independent;
}

static bool is_proven(const struct scheduled *function)
{
    return function->accepted && !function->refused;
}

static const char beyond_lock_step[] =
    "put __syncwarp() between the accesses. Lock-step is enough only if they are volatile, lie on "
    "one "
    "side of each branch and are not both writes; -lineinfo and embedded PTX let check prove that";

size_t races_sift(struct faults *races, const struct words *files, const struct arch_table *table,
                  const struct gpus *gpus)
{
    const struct schedulings functions = schedulings_of(races, files, table, gpus);
    /* GPUs before Volta have no other scheduling. */
    const bool old_gpus = gpus->count && gpus->at[gpus->count - 1] < ARCH_VOLTA;
    const size_t count = races->count;
    races->count = 0;
    for (size_t i = 0; i < count && 2 * i + 1 < functions.count; i++) {
        struct fault race = races->at[i];
        const struct scheduled *sides = &functions.at[2 * i];
        const bool lock_step =
            old_gpus || (only_in_lock_step(&sides[0]) && only_in_lock_step(&sides[1]));
        if (race.kind == FAULT_WARP_RACE && lock_step) {
            if (is_proven(&sides[0]) && is_proven(&sides[1]))
                continue;
            race.fix = beyond_lock_step;
        }
        races->at[races->count++] = race;
    }
    demangle_functions(races);
    return count - races->count;
}
