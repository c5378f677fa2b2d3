#include "wrapper/toolchain/shadow.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/config/install.h"

/* A link beside each of a shadow's nvcc links, to the compiler that it stands for. */
#define REAL_LINK ".nvcc-safe-real"

const char *shadow_real_nvcc(const char *path)
{
    if (!str_equal(path_program(path), "nvcc"))
        return NULL;
    return file_read_link(path_join(path_parent(path), REAL_LINK));
}

const char *shadow_toolkits_nvcc(const char *path)
{
    const char *profile = file_read_link(path_join(path_parent(path), "nvcc.profile"));
    return profile ? path_join(path_parent(profile), "nvcc") : NULL;
}

/* Folders on the way to an nvcc are real; all else is a link. conda keeps one under targets/. */
static bool leads_to_nvcc(const char *path)
{
    if (file_exists(path_join(path, "nvcc")))
        return str_equal(path_name(path), "bin");
    if (str_equal(path_name(path_parent(path)), "targets"))
        return leads_to_nvcc(path_join(path, "bin"));
    const struct words names =
        str_equal(path_name(path), "targets") ? file_list(path) : (struct words){0};
    WORDS_EACH (name, &names)
        if (leads_to_nvcc(path_join(path, *name)))
            return true;
    return false;
}

static bool mirror(const char *real, const char *shadow, const char *real_nvcc)
{
    if (!file_make_folders(shadow))
        return false;
    const struct words names = file_list(real);
    WORDS_EACH (name, &names) {
        const char *from = path_join(real, *name);
        const char *to = path_join(shadow, *name);
        bool made = false;
        if (str_equal(*name, "nvcc") && str_equal(path_name(real), "bin"))
            made =
                file_link(real_nvcc, path_join(shadow, REAL_LINK)) && file_link(system_self(), to);
        else if (leads_to_nvcc(from) && !file_info(to).is_link)
            made = mirror(from, to, real_nvcc);
        else
            made = file_link(from, to);
        if (!made)
            return false;
    }
    return true;
}

const char *shadow_real_root(const char *real_nvcc, const struct toolkit *toolkit,
                             const char **error)
{
    /* A script named nvcc may lie far from its toolkit. */
    const char *bin =
        file_resolve(toolkit->root ? path_join(toolkit->root, "bin") : path_parent(real_nvcc));
    if (bin && (platform.windows || leads_to_nvcc(bin)))
        return path_parent(bin);
    *error = str_format("%s is not a toolkit's bin/nvcc", real_nvcc);
    return NULL;
}

const char *shadow_make(const char *real_nvcc, const struct toolkit *toolkit, const char **error)
{
    const char *data = system_folder(FOLDER_DATA);
    if (platform.windows) {
        *error = "a shadow toolkit is made of symbolic links, so there is none on Windows; name "
                 "nvcc-safe.exe as the compiler, as the manual's page windows.md shows";
        return NULL;
    }
    if (!data || !system_self()) {
        *error = "there is no folder for a shadow toolkit: set HOME or XDG_DATA_HOME";
        return NULL;
    }
    const char *root = shadow_real_root(real_nvcc, toolkit, error);
    const char *folder = file_resolve(path_parent(real_nvcc));
    if (!root)
        return NULL;
    const char *compiler = folder ? path_join(folder, path_name(real_nvcc)) : real_nvcc;
    const uint64_t hash =
        hash_string(hash_string(hash_string(HASH_START, root), compiler), system_self());
    const char *shadow = path_join(data, str_format("%s%.8s/%s", &SHADOW_FOLDER[1], hash_name(hash),
                                                    *path_name(root) ? path_name(root) : "cuda"));
    if (mirror(root, shadow, compiler))
        return shadow;
    *error = str_format("cannot make a shadow toolkit in %s: %s", shadow, file_error());
    return NULL;
}
