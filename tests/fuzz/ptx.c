/* The PTX reader and every edit that is made with it. */
#include "tests/fuzz/fuzz.h"
#include "tests/unit/subjects.h"
#include "wrapper/binary/cubin_registers.h"
#include "wrapper/binary/cubin_warps.h"
#include "wrapper/edit/retarget.h"
#include "wrapper/edit/twins.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    struct text text = fuzz_text(data, size);
    struct bench *bench = bench_new(NULL, &text);
    bench->facts.old = size & 1;
    bench->facts.before_volta = size & 2;
    bench->facts.forced = size % 7 == 0;
    if (bench_set_ptx(bench, &text)) {
        const struct text edited = text_of(bench_edit(bench, READS_PTX, NULL));
        (void)ptx_retargeted_from(&edited);
        const struct words names = WORDS("k_nvcc_safe_64");
        struct twin_set twins = twin_set_of(&names);
        (void)ptx_with_twins(&bench->subject.module, &bench->ptx, &twins);
    }
    const struct words singled_out = ptx_singled_out(&text);
    (void)cubin_registers_above(&text, 0);
    cubin_lift_register_limits(&text, &singled_out);
    (void)cubin_yields(&text);
    (void)cubin_remove_yields(&text);
    (void)cubin_remove_yields_of(&text, &singled_out);
    (void)cubin_restore_virtual_arch(&text, 75);
    mem_release(mark);
    return 0;
}
