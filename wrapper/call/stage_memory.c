#include "wrapper/call/stage_memory.h"

#include "wrapper/base/system.h"
#include "wrapper/survey/build.h"

static const char *key_of(const struct call *call, const struct plan *plan)
{
    const struct words outputs = unit_outputs(&plan->unit, &plan->command);
    uint64_t hash = hash_string(HASH_START, call->input.surroundings.cwd);
    hash = hash_string(hash, unit_name(&plan->unit, &plan->command));
    return str_format("memory %s", hash_name(hash_string(hash, words_join(&outputs, " "))));
}

struct memory_needs stage_memory_hand_down(const struct call *call, const struct plan *plan)
{
    if (call->input.driver != DRIVER_NVCC)
        return (struct memory_needs){0};
    if (!rules_enabled(&call->context.rules, RULE_MEMORY_WAIT)) {
        system_set_env(MEMORY_NEEDS_VARIABLE, NULL);
        return (struct memory_needs){0};
    }
    const char *remembered = cache_recall(call->context.cache, key_of(call, plan));
    struct memory_needs needs = memory_needs_parse(remembered ? remembered : "");
    /* A build system's probes are tiny, and say nothing about the units that follow. */
    const char *build = build_identity() ? build_identity() : call->input.surroundings.cwd;
    needs.build = (uint32_t)hash_string(HASH_START, plan->unit.probe ? "probes" : build);
    system_set_env(MEMORY_NEEDS_VARIABLE, memory_needs_print(&needs));
    return needs;
}

void stage_memory_keep(const struct call *call, const struct plan *plan,
                       const struct memory_needs *before, const struct spans *spans)
{
    enum { SMALL_CHANGE_KB = 16 << 10 };
    struct memory_needs now = {0};
    LIST_EACH (const struct span, span, spans)
        if (span->peak_kb > now.peak_kb[span->stage.kind] && span->peak_kb <= UINT32_MAX)
            now.peak_kb[span->stage.kind] = (uint32_t)span->peak_kb;
    bool changed = false;
    for (size_t kind = 0; kind < STAGE_KIND_COUNT; kind++) {
        const int64_t growth = (int64_t)now.peak_kb[kind] - before->peak_kb[kind];
        changed |= growth > SMALL_CHANGE_KB || growth < -SMALL_CHANGE_KB;
    }
    if (changed && spans->count && !plan->unit.probe)
        cache_remember(call->context.cache, key_of(call, plan), memory_needs_print(&now));
}
