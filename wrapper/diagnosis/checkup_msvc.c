/* Checks of Visual Studio that a trial compile cannot make. */
#include "wrapper/diagnosis/checkup.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/toolchain/msvc.h"

#include <string.h>

static bool needs_new_preprocessor(const struct toolkit *toolkit)
{
    struct text header = {0};
    return toolkit->include_folder &&
           file_read(path_join(toolkit->include_folder, "cccl/cuda/std/__cccl/preprocessor.h"),
                     1 << 20, &header) &&
           strstr(text_string(&header), "traditional preprocessor is used");
}

void check_msvc(struct checkup *checkup)
{
    const char *version = version_name(checkup->toolkit.version);
    const char *fix = msvc_missing_integration_fix(&checkup->toolkit);
    if (fix)
        checkup_add(checkup, HEALTH_WARNING, "host",
                    str_format("Visual Studio lacks the build files of CUDA %s, so CMake's Visual "
                               "Studio generator may say \"No CUDA toolset found\"",
                               version),
                    fix);
    if (needs_new_preprocessor(&checkup->toolkit))
        checkup_add(checkup, HEALTH_NOTE, "host",
                    str_format("Thrust, CUB and libcu++ of CUDA %s refuse MSVC's traditional "
                               "preprocessor. nvcc-safe repairs nvcc's calls [msvc-preprocessor]",
                               version),
                    "give nvcc -Xcompiler=/Zc:preprocessor, and cl.exe /Zc:preprocessor");
}
