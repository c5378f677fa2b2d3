#include "wrapper/commands/save.h"

#include "wrapper/base/file.h"
#include "wrapper/base/say.h"

/* Not by file_write(): the file is for sharing, and the name may be /dev/stdout. */
bool save(const char *path, const char *content)
{
    FILE *stream = str_equal(path, "-") ? stdout : file_open(path, "wb");
    bool written = stream && fputs(content, stream) >= 0;
    if (stream && stream != stdout)
        written = fclose(stream) == 0 && written;
    if (!written)
        say_error("cannot write %s: %s", path, file_error());
    else if (stream != stdout)
        say("wrote %s", path);
    return written;
}
