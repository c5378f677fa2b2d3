/*
 * cicc has no option that maps paths, so they are changed in its PTX. The plan reports the change.
 *
 * Takes:  .file 2 "/opt/tools/share/nvcc-safe/packs/kernels/include/warp.h"
 * Leaves: .file 1 "/home/ada/nvcc-safe/demo/warp.cu"
 */
#include "wrapper/edit/repairs/install_paths.h"

#include <string.h>

#define DATA_FOLDER "/share/nvcc-safe"

void repair_install_paths(struct edit_subject *subject, struct results *results)
{
    for (const char *at = text_string(subject->ptx); (at = strstr(at, "\t.file\t"));) {
        const char *path = at + strcspn(at, "\"\n");
        at = path + strcspn(path, "\n");
        const char *line = slice_string(slice_between(path, at));
        const char *found = strstr(line, DATA_FOLDER "/packs/");
        if (found)
            results_replace(results, RULE_INSTALL_PATHS,
                            slice_between(path + 1, path + (found - line) + strlen(DATA_FOLDER)),
                            NEUTRAL_DATA_FOLDER);
    }
}
