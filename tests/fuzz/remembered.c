/* Remembered repairs, through to the plan that they lead to, and lists of prerequisites. */
#include "tests/fuzz/fuzz.h"
#include "wrapper/call/remembered_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct world *world;
    if (!world) {
        world = world_new("13.0", "targets = 90");
        /* A rule is parsed when it is first used, and must outlive each run. */
        (void)rules_select(&world->rules, RULES_ALL);
        static const struct circumstances circumstances = {.toolkit = {13, 0}};
        world->rules.circumstances = &circumstances;
    }
    const struct mem_mark mark = mem_mark();
    const char *text = fuzz_text(data, size).data;
    world->input.evidence.firings = remembered_value_parse(text, &world->rules).firings;
    const struct words arguments = WORDS("-c", "k.cu");
    (void)world_plan(world, &arguments);

    struct words files = {0};
    prerequisites_read(text, &files);
    WORDS_EACH (file, &files)
        if (!**file)
            abort();
    mem_release(mark);
    return 0;
}
