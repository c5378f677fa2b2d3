/* The reader of objects, archives and fat binaries, and the forecast drawn from what it finds. */
#include "tests/fuzz/fuzz.h"
#include "wrapper/binary/dynamic.h"
#include "wrapper/binary/loading.h"
#include "wrapper/binary/scheduling.h"
#include "wrapper/diagnosis/race_proof.h"

static void keep(const struct fat_binary *found, void *context)
{
    LIST_PUSH((struct inventory *)context, *found);
}

static bool is_ordered(const struct text *ptx, size_t function, void *context)
{
    (void)function;
    (void)context;
    return race_is_ordered(ptx, "k", &(struct words){0}, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const struct text input = fuzz_text(data, size);
    FILE *stream = size ? fmemopen(input.data, size, "rb") : NULL;
    if (stream) {
        struct inventory inventory = {0};
        const struct binary_visitor visitor = {keep, &inventory, .wants_sources = true,
                                               .name = "a.ptx"};
        const char *error = NULL;
        /* With no path, a thin archive cannot make it open other files. */
        if (binary_scan_stream(stream, size, NULL, &visitor, &error) == BINARY_DAMAGED && !error)
            abort();
        struct schedulings functions = {0};
        struct gpus gpus = {0};
        LIST_PUSH(&functions, (struct scheduled){.function = "k"});
        gpus_add(&gpus, 90);
        schedulings_read(&functions, stream, size, &(struct arch_table){0}, &gpus,
                         (struct ptx_judge){.accepts = is_ordered});
        (void)dynamic_needs_read(stream, size);
        (void)fclose(stream);

        const struct forecast forecast = loading_forecast(&inventory, &(struct arch_table){0},
                                                          (struct machine){86, {12, 4}, false});
        size_t units = forecast.set_aside.count;
        for (enum loading each = LOADS_NATIVELY; each < LOADING_COUNT; each++)
            units += forecast.units[each].count;
        if (units != forecast.judged)
            abort();
    }
    mem_release(mark);
    return 0;
}
