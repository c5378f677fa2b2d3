#include "wrapper/shim/run_paths.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/config/install.h"
#include "wrapper/shim/editing.h"

#include <string.h>

/* Only the shadow's own link is followed, so the folder keeps the name that the toolkit gives it.
 */
static const char *real_folder(const char *path)
{
    if (!strstr(path, SHADOW_FOLDER))
        return NULL;
    const char *above = real_folder(path_parent(path));
    return above ? path_join(above, path_name(path)) : file_read_link(path);
}

/* One word may hold several folders, as in -Wl,-rpath=A:B,-rpath,C. */
static const char *made_real(const char *word, struct findings *findings)
{
    const struct words pieces = words_split(word, ",=:");
    WORDS_EACH (piece, &pieces) {
        const char *path = str_starts(*piece, "-R") ? *piece + strlen("-R") : *piece;
        const char *real = path_is_absolute(path) ? real_folder(path) : NULL;
        if (!real)
            continue;
        word = str_replace(word, path, real);
        LIST_PUSH(findings,
                  (struct finding){FINDING_CHANGE, RULE_REAL_RUN_PATH,
                                   .words = str_format("gave the linker %s for %s", real, path)});
    }
    return word;
}

struct words run_paths_made_real(const struct shim_options *options, const struct words *link)
{
    struct words words = {0};
    struct findings findings = {0};
    for (size_t i = 0; i < link->count; i++) {
        const bool is_linkers =
            str_starts(link->at[i], "-Wl,") || (i && str_among(link->at[i - 1], "-Xlinker -rpath"));
        words_add(&words, is_linkers ? made_real(link->at[i], &findings) : link->at[i]);
    }
    findings_report(options, &findings);
    return words;
}
