#include "wrapper/shim/stage_edits.h"

#include "wrapper/base/file.h"
#include "wrapper/base/say.h"
#include "wrapper/binary/cubin_warps.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/edit/retarget.h"
#include "wrapper/edit/twins.h"
#include "wrapper/shim/guarding.h"
#include "wrapper/shim/journal.h"

static const char *input_ending(const struct words *argv, const char *extension)
{
    const char *output = stage_option(argv, "-o");
    const char *found = NULL;
    WORDS_EACH (word, argv)
        if (str_ends(*word, extension) && !str_equal(*word, output))
            found = *word;
    return found;
}

bool stage_edit_input(struct editing *editing, const struct shim_options *options,
                      const struct words *argv)
{
    const struct stage stage = stage_identify(argv);
    *editing = (struct editing){.options = options, .reader.argv = *argv};
    if (stage.kind == STAGE_FATBINARY)
        guarding_embed_twins(editing);
    if (stage.kind == STAGE_HOST)
        return guarding_edit_host_code(editing);
    if ((stage.kind != STAGE_CUDAFE && stage.kind != STAGE_CICC) ||
        !(options->edits.count || options->lists_headers))
        return true;
    const char *name = stage_option(argv, "--orig_src_file_name");
    editing->source_path = input_ending(argv, ".ii");
    if (!editing_begin(editing, name ? name : "this unit", stage.arch))
        return true;
    if (options->lists_headers) {
        const struct words headers = source_headers(&editing->subject.source);
        journal_headers(options->journal, &headers);
    }
    return editing_run(editing, stage.kind == STAGE_CICC ? READS_DEVICE_PASS : READS_HOST_PASS,
                       editing->source_path);
}

static void give_up_lock_step(const struct editing *editing, const char *why)
{
    const struct edit_subject *subject = &editing->subject;
    if (!edit_is_wanted(subject, RULE_LOCK_STEP) || subject->arch < ARCH_VOLTA ||
        subject->facts->retargeting != RETARGETING_WORKS ||
        !(subject->facts->before_volta || subject->facts->forced))
        return;
    struct results results = {0};
    LIST_PUSH(&results.findings, (struct finding){FINDING_WITHDRAWN, RULE_LOCK_STEP, .words = ""});
    if (edit_is_wanted(subject, RULE_NO_LOCK_STEP))
        results_warn(&results, RULE_NO_LOCK_STEP, (struct place){0},
                     lock_step_lost(subject->name, why));
    findings_report(editing->options, &results.findings);
}

static bool edit_ptx(struct editing *editing, const char *path)
{
    if (path && words_contain(&editing->reader.argv, "-lto"))
        return editing_repair_lto_code(editing);
    struct text ptx = {0};
    editing->subject.ptx = &ptx;
    if (!path || !editing_read(path, &ptx))
        give_up_lock_step(editing, "its PTX goes to no file, so it cannot be edited");
    else if (!ptx_parse(&editing->subject.module, &ptx))
        give_up_lock_step(editing, "its PTX is not understood");
    else
        return editing_compile_again(editing, path, &ptx) && editing_run(editing, READS_PTX, path);
    return true;
}

static bool edit_scheduling(const struct words *argv, const char *ptx_path, const char *path)
{
    struct text ptx = {0};
    struct text cubin = {0};
    if (!file_view(ptx_path, EDITED_FILE_LIMIT, &ptx))
        return true;
    const bool relocatable = words_contain(argv, "--compile-only");
    const struct words kernels = ptx_singled_out(&ptx);
    const struct words singled_out = with_twin_names(&kernels);
    const int arch = ptx_retargeted_from(&ptx);
    if ((!relocatable && !singled_out.count && !arch) || !editing_read(path, &cubin))
        return true;

    bool edited = cubin_remove_yields_of(&cubin, &singled_out);
    edited |= relocatable && cubin_remove_yields(&cubin);
    edited |= arch && cubin_restore_virtual_arch(&cubin, arch);
    if (!edited || file_overwrite(path, cubin.data, cubin.size))
        return true;
    say_error("cannot write %s: %s", path, file_error());
    return false;
}

static bool edit_cubin(const struct editing *ptxas)
{
    const struct words *argv = &ptxas->reader.argv;
    const struct words *edits = &ptxas->options->edits;
    const char *ptx_path = input_ending(argv, ".ptx");
    const char *path = stage_option(argv, "-o");
    if (!path || !ptx_path)
        return true;
    guarding_add_twins(ptxas, ptx_path, path);
    return !words_contain(edits, RULE_LOCK_STEP) || edit_scheduling(argv, ptx_path, path);
}

static bool edit_stub(const struct editing *cicc)
{
    struct editing stub = {.options = cicc->options,
                           .source_path = stage_option(&cicc->reader.argv, "--stub_file_name")};
    return !editing_begin(&stub, cicc->subject.name, 0) ||
           editing_run(&stub, READS_STUB, stub.source_path);
}

bool stage_edit_output(struct editing *editing)
{
    const struct words *argv = &editing->reader.argv;
    const struct words *edits = &editing->options->edits;
    const enum stage_kind kind = stage_identify(argv).kind;
    if (kind == STAGE_CICC && edits_read(edits, READS_STUB) && !edit_stub(editing))
        return false;
    if (kind == STAGE_CICC && edits_read(edits, READS_PTX))
        return edit_ptx(editing, stage_option(argv, "-o"));
    return kind != STAGE_PTXAS || edit_cubin(editing);
}
