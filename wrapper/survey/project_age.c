#include "wrapper/survey/project_age.h"

#include "cache/cache.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/survey/build.h"

#include <string.h>

static struct project_signs parse(const char *printed)
{
    const struct words words = words_split(printed, " ");
    struct project_signs signs = {.has_recent_options = words_contain(&words, "recent"),
                                  .names_cxx20 = words_contain(&words, "c++20")};
    int *const numbers[] = {&signs.oldest_target, &signs.newest_target, &signs.newest_toolkit};
    for (size_t i = 0; i < COUNT_OF(numbers) && i < words.count; i++) {
        int64_t number = 0;
        if (str_to_number(words.at[i], &number))
            *numbers[i] = (int)number;
    }
    return signs;
}

/* A file, since a call that is left alone does not open the log. It starts with the build's name.
 */
static const char *note_for(const char *source, const char *dir)
{
    const char *folder = path_parent(path_join(system_cwd(), source));
    return path_join(path_join(dir, PROJECT_AGES_FOLDER),
                     hash_name(hash_string(HASH_START, folder)));
}

struct project_signs project_signs_for_host(const char *source, const char *dir)
{
    const char *build = build_identity();
    const char *note = build && dir ? note_for(source, dir) : NULL;
    const char *heading = note ? str_format("%s\n", build) : "";
    struct text known = {0};
    if (note && file_read(note, 1 << 12, &known) && str_starts(text_string(&known), heading))
        return parse(str_after(text_string(&known), heading));
    const struct project_signs signs =
        cuda_project_is_declared(source) ? cuda_project_signs(source) : (struct project_signs){0};
    const char *printed = str_format(
        "%s%d %d %d%s%s", heading, signs.oldest_target, signs.newest_target, signs.newest_toolkit,
        signs.has_recent_options ? " recent" : "", signs.names_cxx20 ? " c++20" : "");
    if (note && file_make_folders(path_parent(note)))
        (void)file_write(note, printed, strlen(printed), FILE_DATA);
    return signs;
}
