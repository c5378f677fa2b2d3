/*
 * From sm_90 on no kernel can wait for those that it launched, and a limit on the depth of such
 * waits is refused with error 215. A program that compiles for these GPUs has no such wait to
 * limit.
 *
 * Takes:  cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4);
 * Leaves: gpu::cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4);
 */
#include "wrapper/edit/repairs/repairs.h"

#define IS_REFUSED                                                                                 \
    "(__extension__({ int nvcc_safe_gpu = 0, nvcc_safe_major = 0; cudaGetDevice(&nvcc_safe_gpu); " \
    "cudaDeviceGetAttribute(&nvcc_safe_major, cudaDevAttrComputeCapabilityMajor, nvcc_safe_gpu); " \
    "nvcc_safe_major >= 9; }) ? cudaSuccess : "

static bool limits_depth(const struct token *call)
{
    if (!token_is(call, "cudaDeviceSetLimit") || !token_has_arguments(call))
        return false;
    const struct token *limit = call + 2;
    while (token_among(limit, ":: cudaLimit"))
        limit++;
    return token_is(limit, SYNC_DEPTH_LIMIT) && !token_is_member(call) && !token_has_scope(call);
}

void repair_sync_depth(struct edit_subject *subject, struct results *results)
{
    if (!source_mentions(&subject->source, SYNC_DEPTH_LIMIT))
        return;
    struct source_reader reader = {.source = &subject->source};
    struct tokens tokens = {0};
    for (size_t body; source_next_declaration(&reader, &tokens, &body);) {
        for (size_t i = body + 1; body && i < tokens.count; i++) {
            const struct token *call = &tokens.at[i];
            const size_t end = limits_depth(call) ? tokens_closing(&tokens, i + 1) : tokens.count;
            if (end == tokens.count)
                continue;
            const struct token *first = &tokens.at[tokens_name_start(&tokens, i)];
            results_replace(results, RULE_SYNC_DEPTH, slice_start(first->text), IS_REFUSED);
            results_replace(results, RULE_SYNC_DEPTH, slice_end(tokens.at[end].text), ")");
            results_change(results, RULE_SYNC_DEPTH, call->place,
                           "left out the limit " SYNC_DEPTH_LIMIT " on GPUs that refuse it");
        }
    }
}
