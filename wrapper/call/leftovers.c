#include "wrapper/call/leftovers.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <inttypes.h>

void leftovers_remove_temporary(int64_t nvcc_pid)
{
    const char *folder = system_folder(FOLDER_TEMPORARY);
    const char *prefix = str_format("tmpxft_%08" PRIx64 "_", (uint64_t)nvcc_pid);
    const struct words names = nvcc_pid ? file_list(folder) : (struct words){0};
    WORDS_EACH (name, &names)
        if (str_starts(*name, prefix))
            (void)file_remove(path_join(folder, *name));
}
