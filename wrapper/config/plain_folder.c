#include "wrapper/config/plain_folder.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <string.h>

static bool is_plain(const char *path)
{
    return path && !strpbrk(path, "'\"`\\\n");
}

/* Whoever can write there chooses the headers of the user's programs. */
static const char *link_in(const char *home, const char *folder)
{
    if (!is_plain(home) || !file_make_folders(home))
        return NULL;
    const struct file_info info = file_info(home);
    const char *link = path_join(home, hash_name(hash_string(HASH_START, folder)));
    return info.trusted && !info.is_link &&
                   (str_equal(file_read_link(link), folder) || file_link(folder, link))
               ? link
               : NULL;
}

const char *plain_folder(const struct settings *settings, const char *folder)
{
    if (platform.windows) {
        const char *alias = file_lasting_alias(folder);
        return alias ? alias : folder;
    }
    if (is_plain(folder))
        return folder;
    const char *cache = settings->dir;
    const char *link = cache ? link_in(path_join(cache, "links"), folder) : NULL;
    if (!link)
        link = link_in(str_format("%s/nvcc-safe-links-%s", system_folder(FOLDER_TEMPORARY),
                                  hash_name(hash_string(HASH_START, cache ? cache : ""))),
                       folder);
    return link ? link : folder;
}
