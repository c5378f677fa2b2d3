/* What NVRTC's wrapper reads inside the user's program: options, PTX and a cubin. */
#include "share/packs/kernels/include/link/nvrtc/options.h"
#include "share/packs/kernels/include/link/nvrtc/rewrite.h"
#include "share/packs/kernels/include/link/nvrtc/waits.h"
#include "share/packs/kernels/include/link/nvrtc/yields.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    if (!text)
        return 0;
    memcpy(text, data, size);
    const char *const options[] = {text, text};
    const int taken = read_option(options, 2).count;
    if (taken < 1 || taken > 2)
        abort();

    const struct statements list = statements_of(text);
    (void)mark_waits(&list);
    if (list.count)
        free(rewrite(text, &list, !first_beyond_pascal(&list)));
    free(list.at);
    remove_yields(text, size);
    free(text);
    return 0;
}
