#include "wrapper/survey/unresolved.h"

#include "wrapper/base/demangle.h"
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <string.h>

enum { PATIENCE_MS = 60000 };

/*
 * This is what `ldd -r` does, which has no way to load other libraries first. The loader needs a
 * program to start from, and ours is at hand.
 */
static struct process loader_trace(const char *library, const struct words *folders,
                                   const struct words *loaded)
{
    struct words path = WORDS(path_parent(library), system_env("LD_LIBRARY_PATH"));
    words_extend(&path, folders);
    /* A library that is reached through a link looks for its own ones beside that link in vain. */
    WORDS_EACH (folder, folders) {
        WORDS_EACH (name, loaded) {
            const char *real = file_resolve(path_join(*folder, *name));
            if (real)
                words_add(&path, path_parent(real));
        }
    }
    return (struct process){
        .argv = WORDS(system_self(), "help"),
        .environment =
            WORDS("LD_TRACE_LOADED_OBJECTS=1", "LD_BIND_NOW=1", "LD_WARN=1",
                  str_format("LD_LIBRARY_PATH=%s", words_join(&path, ":")),
                  str_format("LD_PRELOAD=%s %s", path_name(library), words_join(loaded, " "))),
        .timeout_ms = PATIENCE_MS};
}

struct words unresolved_symbols(const char *library, const struct words *folders,
                                const struct words *loaded)
{
    struct words symbols = {0};
    if (platform.windows || !system_self() || file_info(library).kind != FILE_REGULAR)
        return symbols;
    const struct process process = loader_trace(library, folders, loaded);
    const char *owner = str_format("/%s)", path_name(library));
    struct output output = {0};
    (void)helper_run(&process, &output);
    struct output_reader reader = {.output = &output};
    for (const char *line; (line = output_next_line(&reader));) {
        const char *symbol = str_after(line, "undefined symbol: ");
        if (str_ends(line, "=> not found"))
            return (struct words){0};
        if (symbol && str_ends(line, owner))
            (void)words_add_once(&symbols, str_slice(symbol, strcspn(symbol, ",\t")));
    }
    return symbols.count ? names_demangle(&symbols) : symbols;
}
