#include "wrapper/survey/retarget_probe.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/cubin_warps.h"
#include "wrapper/binary/cut_short.h"

#include <string.h>

/* Its lanes leave a polling loop at different times, which is where ptxas lets them take turns. */
static const char probe[] = ".version 6.3\n.target sm_%d\n.address_size 64\n"
                            ".visible .entry probe(.param .u64 counter)\n{\n"
                            ".reg .pred p; .reg .b32 lane, seen; .reg .b64 address;\n"
                            "ld.param.u64 address, [counter]; mov.u32 lane, %%tid.x;\n"
                            "again: atom.global.add.u32 seen, [address], lane;\n"
                            "ld.volatile.global.u32 seen, [address];\n"
                            "setp.lt.u32 p, seen, lane; @p bra again;\n"
                            "%s st.volatile.global.u32 [address+4], seen; ret;\n}\n";

enum outcome_of_probe { PROBE_UNANSWERED, PROBE_REFUSED, PROBE_YIELDS, PROBE_IN_LOCK_STEP };

/* A failure counts only where ptxas itself says what is wrong, and that is not a file. */
static bool is_refusal(const struct process_end *end, const struct output *output)
{
    const char *said = helper_said(output);
    return !helper_met_trouble(end, output) && strstr(said, "ptxas ") &&
           !strstr(said, "could not be opened");
}

static enum outcome_of_probe assemble(const struct compiler *compiler, const char *folder,
                                      int target, int gpu)
{
    const char *ptx =
        str_format(probe, target, target < ARCH_VOLTA ? "shfl.down.b32 seen, seen, 1, 31;" : "");
    const char *source = path_join(folder, "probe.ptx");
    const char *cubin = path_join(folder, str_format("probe%d.cubin", target));
    const struct words arguments =
        WORDS("-cubin", str_format("-arch=sm_%d", gpu), source, "-o", cubin);
    struct process process = compiler_query(compiler, &arguments);
    /* The answer is kept for the toolkit, whatever flags one build gives it. */
    words_add(&process.environment, "PTXAS_FLAGS");
    struct output output = {0};
    struct text code = {0};
    if (!file_write(source, ptx, strlen(ptx), FILE_DATA))
        return PROBE_UNANSWERED;
    const struct process_end end = helper_run(&process, &output);
    if (!process_succeeded(&end))
        return is_refusal(&end, &output) ? PROBE_REFUSED : PROBE_UNANSWERED;
    if (!file_read(cubin, 1 << 24, &code) || !code.size || binary_is_cut_short(&code))
        return PROBE_UNANSWERED;
    return cubin_yields(&code) ? PROBE_YIELDS : PROBE_IN_LOCK_STEP;
}

static const char *key_of(const struct compiler *compiler, const struct toolkit *toolkit)
{
    const char *ptxas =
        str_format("%s/bin/ptxas%s", toolkit->root ? toolkit->root : "", platform.program_suffix);
    return str_format("retargeting %s %s %s %s", path_join(system_cwd(), compiler->path),
                      file_stamp(compiler->path), version_name(toolkit->version),
                      file_stamp(ptxas));
}

enum retargeting retargeting_recall(const struct compiler *compiler, const struct toolkit *toolkit,
                                    struct cache *cache)
{
    const char *remembered = cache_recall(cache, key_of(compiler, toolkit));
    return !remembered                      ? RETARGETING_UNTRIED
           : str_equal(remembered, "works") ? RETARGETING_WORKS
                                            : RETARGETING_FAILS;
}

enum retargeting retargeting_probe(const struct compiler *compiler, const struct toolkit *toolkit,
                                   struct cache *cache)
{
    const char *folder = file_temporary_name("");
    const int newest = toolkit->archs.at[toolkit->archs.count - 1];
    (void)file_make_folders(folder);
    const enum outcome_of_probe plain = assemble(compiler, folder, ARCH_VOLTA, newest);
    const bool assembles = plain != PROBE_UNANSWERED && plain != PROBE_REFUSED;
    const enum outcome_of_probe retargeted =
        assembles ? assemble(compiler, folder, ARCH_PASCAL, newest) : PROBE_UNANSWERED;
    (void)file_remove(folder);

    /* With no answer the toolkit is trusted for this call, in which ptxas still checks the unit. */
    if (retargeted == PROBE_UNANSWERED)
        return RETARGETING_WORKS;
    const bool works = plain == PROBE_YIELDS && retargeted == PROBE_IN_LOCK_STEP;
    cache_remember(cache, key_of(compiler, toolkit), works ? "works" : "fails");
    return works ? RETARGETING_WORKS : RETARGETING_FAILS;
}
