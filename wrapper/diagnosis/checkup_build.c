/* Whether a build goes through us, read from its files. Nothing of the build is run. */
#include "wrapper/diagnosis/checkup.h"

#include "cache/log.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/project/build_file.h"

#include <string.h>

static const char topic[] = "build";

struct build_folder {
    struct checkup *checkup;
    const char *path;
    const char *quoted;
    const char *self;     /* quoted for the shell */
    int64_t last_call_us; /* of those that the log has from there, or 0 */
};

static struct words read_lines(const struct build_folder *build, const char *name)
{
    struct text content = {0};
    (void)file_read(path_join(build->path, name), 256 << 20, &content);
    return words_split(text_string(&content), "\r\n");
}

static bool has_file(const struct build_folder *build, const char *name)
{
    return file_info(path_join(build->path, name)).kind == FILE_REGULAR;
}

/* By its own name, or through a link. A bare name is looked up on PATH. */
static bool is_us(const char *program)
{
    const struct words found = file_find_programs(program);
    const char *resolved = found.count ? file_resolve(found.at[0]) : NULL;
    return resolved && (str_equal(path_program(resolved), "nvcc-safe") ||
                        (system_self() && file_same(resolved, system_self())) ||
                        compiler_is_copy_of_us(resolved));
}

static void add_advice(const struct build_folder *build, enum health health, const char *finding,
                       const char *fix, const char *command)
{
    LIST_PUSH(&build->checkup->observations,
              (struct observation){health, topic, finding, fix, command});
}

static void goes_through(const struct build_folder *build, const char *how)
{
    add_advice(build, HEALTH_OK, str_format("it goes through nvcc-safe: %s", how), NULL, NULL);
}

static void bypasses(const struct build_folder *build, const char *why, const char *fix,
                     const char *command)
{
    /* There `run` only sets variables, which a build that is configured no longer reads. */
    if (platform.windows && command && strstr(command, " run -- ")) {
        fix = "name nvcc-safe.exe as its compiler, as the manual's page windows.md shows";
        command = NULL;
    }
    if (build->last_call_us)
        add_advice(build, HEALTH_WARNING,
                   str_format("it went through nvcc-safe at %s, as under `nvcc-safe run`, but by "
                              "itself it does not: %s",
                              system_local_time(build->last_call_us / 1000000), why),
                   fix, command);
    else
        add_advice(build, HEALTH_PROBLEM, str_format("it does not go through nvcc-safe: %s", why),
                   fix, command);
}

/* Of a line NAME:TYPE=VALUE. NULL if it is missing, empty or not found. */
static const char *cached(const struct words *cache, const char *name)
{
    WORDS_EACH (line, cache) {
        const char *rest = str_after(*line, name);
        const char *value = rest && *rest == ':' ? strchr(rest, '=') : NULL;
        if (value && value[1] && !str_ends(value, "NOTFOUND"))
            return value + 1;
    }
    return NULL;
}

/* A project or toolchain file can set it past the cache, so what CMake settled on comes first. */
static const char *cmake_cuda_compiler(const struct build_folder *build, const struct words *cache)
{
    const char *major = cached(cache, "CMAKE_CACHE_MAJOR_VERSION");
    const char *minor = cached(cache, "CMAKE_CACHE_MINOR_VERSION");
    const char *patch = cached(cache, "CMAKE_CACHE_PATCH_VERSION");
    const struct words lines =
        major && minor && patch
            ? read_lines(build, str_format("CMakeFiles/%s.%s.%s/CMakeCUDACompiler.cmake", major,
                                           minor, patch))
            : (struct words){0};
    WORDS_EACH (line, &lines) {
        const char *value = str_after(*line, "set(CMAKE_CUDA_COMPILER \"");
        if (value)
            return str_slice(value, strcspn(value, "\""));
    }
    return cached(cache, "CMAKE_CUDA_COMPILER");
}

static void check_cmake_language(const struct build_folder *build, const struct words *cache,
                                 const char *compiler)
{
    const char *launchers = cached(cache, "CMAKE_CUDA_COMPILER_LAUNCHER");
    const struct words words = words_split(launchers ? launchers : "", ";");
    const char *launcher = words.count ? words.at[0] : "";
    const char *fix =
        "make it the compiler. CMake then empties its cache, so give your other -D options again";
    const char *command =
        str_format("cmake -DCMAKE_CUDA_COMPILER=%s %s", build->self, build->quoted);
    if (is_us(compiler) && str_among(path_program(launcher), "ccache sccache"))
        add_advice(build, HEALTH_WARNING,
                   str_format("%s runs in front of nvcc-safe, so it can return objects for other "
                              "GPUs or skip nvcc-safe",
                              launcher),
                   str_format("remove it, and set NVCC_SAFE_LAUNCHER=%s", path_program(launcher)),
                   str_format("cmake -DCMAKE_CUDA_COMPILER_LAUNCHER= %s", build->quoted));
    else if (is_us(compiler))
        goes_through(build, str_format("CMAKE_CUDA_COMPILER is %s", compiler));
    else if (*launcher && is_us(launcher))
        add_advice(
            build, HEALTH_WARNING,
            "its compiles go through nvcc-safe, but CMake gives a launcher no device link, so "
            "separable compilation can lose kernels",
            fix, command);
    else if (!str_equal(compiler, cached(cache, "CMAKE_CUDA_COMPILER")))
        bypasses(build,
                 str_format("the project or its toolchain file sets CMAKE_CUDA_COMPILER to %s",
                            compiler),
                 "build under `run`",
                 str_format("%s run -- cmake --build %s", build->self, build->quoted));
    else
        bypasses(build, str_format("CMAKE_CUDA_COMPILER is %s", compiler), fix, command);
}

/* FindCUDA finds its headers by itself, whichever nvcc it was given. */
static void check_findcuda_headers(const struct build_folder *build, const struct words *cache,
                                   const char *nvcc)
{
    struct checkup *checkup = build->checkup;
    const char *include = cached(cache, "CUDA_TOOLKIT_INCLUDE");
    const struct version headers = include ? headers_version(include) : (struct version){0};
    struct compiler compiler;
    const char *error = NULL;
    const struct compiler_search search = {
        .named = is_us(nvcc) ? checkup->context.settings.nvcc : nvcc, .invoked_as = nvcc};
    if (!headers.major || !compiler_find(&compiler, &search, &error))
        return;
    const struct version version = compiler_toolkit(&compiler, checkup->context.cache).version;
    if (version.major && version_compare(version, headers) != 0)
        add_advice(build, HEALTH_PROBLEM,
                   str_format("it takes headers from CUDA %s (%s), but compiles with CUDA %s",
                              version_name(headers), include, version_name(version)),
                   "give CMake one toolkit for both",
                   platform.windows
                       ? NULL
                       : str_format("cmake -DCUDA_TOOLKIT_ROOT_DIR=\"$(%s toolkit)\" %s",
                                    build->self, build->quoted));
}

/* That generator leaves the choice of nvcc to NVIDIA's MSBuild files, whatever CMake was told. */
static void check_visual_studio(const struct build_folder *build, const struct words *cache)
{
    const char *setting = cached(cache, "CMAKE_VS_GLOBALS");
    const struct words globals = words_split(setting ? setting : "", ";");
    WORDS_EACH (global, &globals) {
        const char *program = str_after(*global, "CudaToolkitNvccPath=");
        if (program && is_us(program)) {
            goes_through(build, str_format("CudaToolkitNvccPath is %s", program));
            return;
        }
    }
    bypasses(build, "the Visual Studio generator ignores CMAKE_CUDA_COMPILER",
             "configure a new folder with -G Ninja, or name nvcc-safe to MSBuild",
             str_format("cmake -DCMAKE_VS_GLOBALS=CudaToolkitNvccPath=%s %s", build->self,
                        build->quoted));
}

static void check_cmake(const struct build_folder *build)
{
    const struct words cache = read_lines(build, "CMakeCache.txt");
    const char *compiler = cmake_cuda_compiler(build, &cache);
    const char *nvcc = cached(&cache, "CUDA_NVCC_EXECUTABLE");
    const char *generator = cached(&cache, "CMAKE_GENERATOR");
    if (compiler && generator && str_starts(generator, "Visual Studio"))
        check_visual_studio(build, &cache);
    else if (compiler)
        check_cmake_language(build, &cache, compiler);
    if (!nvcc) {
        if (!compiler)
            add_advice(build, HEALTH_WARNING, "CMake has found no CUDA compiler for it",
                       "if the project uses CUDA, configure it under `run`",
                       str_format("%s run -- cmake %s", build->self, build->quoted));
        return;
    }
    const char *fix = "give FindCUDA its full path";
    const char *command =
        str_format("cmake -DCUDA_NVCC_EXECUTABLE:FILEPATH=%s %s", build->self, build->quoted);
    const char *found = str_format("CUDA_NVCC_EXECUTABLE is %s", nvcc);
    if (is_us(nvcc))
        goes_through(build,
                     str_format("%s. Its C and C++ files are repaired only under `run`", found));
    else if (compiler)
        add_advice(
            build, HEALTH_WARNING,
            str_format(
                "any cuda_add_library or cuda_add_executable in it does not use nvcc-safe: %s",
                found),
            fix, command);
    else
        bypasses(build, found, fix, command);
    check_findcuda_headers(build, &cache, nvcc);
}

/* The first word that names nvcc or us, or NULL. */
static const char *compiler_in(const char *line)
{
    const struct words words = words_split(line, " \t=\"'@;");
    WORDS_EACH (word, &words) {
        if (**word == '#')
            break;
        if (str_among(path_program(*word), "nvcc nvcc-safe"))
            return *word;
    }
    return NULL;
}

static void check_ninja(const struct build_folder *build)
{
    const struct words lines = read_lines(build, "build.ninja");
    const char *compiler = NULL;
    for (size_t i = 0; i < lines.count && (!compiler || is_us(compiler)); i++) {
        const char *named = strstr(lines.at[i], "nvcc") && !str_starts(lines.at[i], "build ")
                                ? compiler_in(lines.at[i])
                                : NULL;
        compiler = named ? named : compiler;
    }
    if (!compiler)
        add_advice(build, HEALTH_NOTE, "its build.ninja names no nvcc", NULL, NULL);
    else if (is_us(compiler))
        goes_through(build, str_format("build.ninja runs %s", compiler));
    else
        bypasses(build, str_format("build.ninja runs %s", compiler),
                 file_exists(path_join(build->path, "meson-private"))
                     ? "set it up again with a native file that has cuda = 'nvcc-safe' under "
                       "[binaries], or build under `run`"
                     : "build under `run`",
                 str_format("%s run -- ninja -C %s", build->self, build->quoted));
}

/* With a leading $(NAME) or ${NAME} taken from the environment, unless the makefile overrides it.
 */
static const char *expand_from_environment(const struct words *lines, const char *word)
{
    const size_t size = word[0] == '$' && word[1] ? strcspn(word + 2, ")}") : 0;
    const char *name = size && word[2 + size] ? str_slice(word + 2, size) : NULL;
    if (!name || !system_env(name))
        return word;
    struct assignment assignment;
    WORDS_EACH (line, lines)
        if (**line != '\t' && build_assignment(*line, &assignment) && !assignment.is_default &&
            slice_is(assignment.name, name))
            return word;
    return str_format("%s%s", system_env(name), word + 2 + size + 1);
}

static void check_makefile(const struct build_folder *build, const char *name)
{
    const struct words lines = read_lines(build, name);
    const char *command = str_format("%s run -- make -C %s", build->self, build->quoted);
    const char *compiler = NULL;
    for (size_t i = 0; i < lines.count && (!compiler || is_us(compiler)); i++) {
        const char *line = lines.at[i];
        const char *named = strstr(line, "nvcc") ? compiler_in(line) : NULL;
        if (!named)
            continue;
        struct assignment assignment;
        const bool is_default =
            *line != '\t' && build_assignment(line, &assignment) && assignment.is_default;
        const char *preset = is_default ? system_env(slice_string(assignment.name)) : NULL;
        compiler = preset ? preset : expand_from_environment(&lines, named);
    }
    if (compiler && is_us(compiler))
        goes_through(build, str_format("%s runs %s", name, compiler));
    else if (compiler)
        bypasses(build, str_format("%s runs %s", name, compiler), "build under `run`", command);
    else if (build->last_call_us)
        goes_through(build, str_format("the log has a call from it at %s",
                                       system_local_time(build->last_call_us / 1000000)));
    else
        add_advice(build, HEALTH_WARNING,
                   str_format("%s names no nvcc itself, and the log has no call from there", name),
                   "build under `run`, which catches nvcc wherever it is named", command);
}

static void note_time(const struct brief *call, void *time_us)
{
    *(int64_t *)time_us = call->start_us;
}

void check_build_folder(struct checkup *checkup, const char *folder)
{
    const struct words makefiles = words_split(MAKEFILE_NAMES, " ");
    struct build_folder build = {checkup, folder, shell_quote(folder),
                                 shell_quote(system_self() ? system_self() : "nvcc-safe"), 0};
    (void)log_each_brief(checkup->context.cache, &(struct log_filter){.folder = folder, .limit = 1},
                         note_time, &build.last_call_us);
    size_t makefile = 0;
    while (makefile < makefiles.count && !has_file(&build, makefiles.at[makefile]))
        makefile++;
    if (has_file(&build, "CMakeCache.txt"))
        check_cmake(&build);
    else if (has_file(&build, "build.ninja"))
        check_ninja(&build);
    else if (makefile < makefiles.count)
        check_makefile(&build, makefiles.at[makefile]);
    else if (build.last_call_us)
        add_advice(&build, HEALTH_NOTE,
                   str_format("%s has no CMakeCache.txt, build.ninja or Makefile, but a call from "
                              "it or below it went through nvcc-safe at %s",
                              folder, system_local_time(build.last_call_us / 1000000)),
                   NULL, NULL);
    else
        add_advice(&build, HEALTH_PROBLEM,
                   str_format("%s has no CMakeCache.txt, build.ninja or Makefile", folder),
                   "name the folder that the build was configured in, or start any build with "
                   "`nvcc-safe run --` in front",
                   NULL);
}
