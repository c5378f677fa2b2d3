#include "wrapper/toolchain/msvc.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Visual Studio's installer has a program that lists them, in a place that never changes. */
static struct words studios(void)
{
    const char *programs = platform.windows ? system_env("ProgramFiles(x86)") : NULL;
    if (!programs)
        return (struct words){0};
    const struct process process = {
        .argv = WORDS(path_join(programs, "Microsoft Visual Studio/Installer/vswhere.exe"),
                      "-products", "*", "-property", "installationPath", "-utf8"),
        .timeout_ms = 20000};
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    const char *listed = process_succeeded(&end) ? output_head(&output, STREAM_OUT) : "";
    return words_split(path_with_slashes(listed), "\r\n");
}

/* Its _MSC_VER: 1939 for 14.39.33519. 0 for any other name. */
static int compiler_version(const char *toolset)
{
    const char *minor = str_after(toolset, "14.");
    return minor && char_is_digit(*minor) ? 1900 + (int)(strtol(minor, NULL, 10) % 100) : 0;
}

/* NULL if it has no compiler for x64. */
static const char *compiler_of(const char *studio, const char *toolset)
{
    const char *path = str_format("%s/VC/Tools/MSVC/%s/bin/Hostx64/x64/cl.exe", studio, toolset);
    return compiler_version(toolset) && file_exists(path) ? path : NULL;
}

static const char *default_toolset(const char *studio)
{
    struct text name = {0};
    (void)file_read(path_join(studio, "VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt"),
                    256, &name);
    return str_trim(text_string(&name));
}

/* The first _MSC_VER that the toolkit's headers refuse. */
static int first_refused(const struct toolkit *toolkit)
{
    static const char cue[] = " || _MSC_VER >= ";
    struct text header = {0};
    if (toolkit->include_folder)
        (void)file_read(path_join(toolkit->include_folder, "crt/host_config.h"), 1 << 20, &header);
    const char *found = strstr(text_string(&header), cue);
    return found ? (int)(strtol(found + strlen(cue), NULL, 10) % 10000) : INT_MAX;
}

const char *msvc_for(const struct toolkit *toolkit)
{
    const struct words roots = studios();
    const int refused = first_refused(toolkit);
    const char *best = NULL;
    int best_rank = INT_MIN;
    WORDS_EACH (root, &roots) {
        const char *toolset = default_toolset(*root);
        const char *compiler = compiler_of(*root, toolset);
        const int version = compiler_version(toolset);
        const int rank = version < refused ? version : -version;
        if (compiler && rank > best_rank) {
            best = compiler;
            best_rank = rank;
        }
    }
    return best;
}

const char *msvc_version_within(const struct toolkit *toolkit)
{
    const struct words roots = studios();
    const int refused = first_refused(toolkit);
    int best = 0;
    WORDS_EACH (root, &roots) {
        const struct words toolsets = file_list(path_join(*root, "VC/Tools/MSVC"));
        WORDS_EACH (toolset, &toolsets) {
            const int version = compiler_version(*toolset);
            if (version < refused && version > best && compiler_of(*root, *toolset))
                best = version;
        }
    }
    return best ? str_format("14.%02d", best % 100) : NULL;
}

const char *msvc_missing_integration_fix(const struct toolkit *toolkit)
{
    const struct words roots = studios();
    const char *wanted = str_format("CUDA %s.props", version_name(toolkit->version));
    const char *place = NULL;
    WORDS_EACH (root, &roots) {
        const char *parent = path_join(*root, "MSBuild/Microsoft/VC");
        const struct words versions = file_list(parent);
        WORDS_EACH (version, &versions) {
            const char *folder = str_format("%s/%s/BuildCustomizations", parent, *version);
            if (file_exists(path_join(folder, wanted)))
                return NULL;
            place = file_exists(folder) ? folder : place;
        }
    }
    if (!place || !toolkit->root)
        return NULL;
    const char *files = path_join(path_with_slashes(toolkit->root),
                                  "extras/visual_studio_integration/MSBuildExtensions");
    return file_exists(files)
               ? str_format("give CMake -G Ninja, or copy the files in %s to %s", files, place)
               : "give CMake -G Ninja, or run CUDA's installer again and select \"Visual Studio "
                 "Integration\"";
}
