/* The decoder of mangled names. */
#include "wrapper/syntax/mangled_names.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    /* Identifiers follow each other inside the symbol, which needs no NUL after it. */
    const struct slice symbol = {(const char *)data, size};
    const char *end = symbol.at;
    for (size_t i = 0; i < 4; i++) {
        const struct slice identifier = mangled_identifier(symbol, i);
        if (identifier.size &&
            (identifier.at < end || slice_end(identifier).at > slice_end(symbol).at))
            abort();
        end = slice_end(identifier).at;
    }
    (void)mangled_kernel_of_stub(mangled_without_unit(slice_string(symbol)));
    mem_release(mark);
    return 0;
}
