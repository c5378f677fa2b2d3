#include "cache/import.h"
#include "wrapper/base/display.h"
#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_LIMIT = 64 << 20 };

struct line_reader {
    FILE *stream;
    char chunk[1 << 16];
    size_t size;
    size_t used;
};

/* False at the end. It stops soon after the limit, however long the line is. */
static bool read_line(struct line_reader *reader, struct text *line)
{
    while (line->size <= LINE_LIMIT) {
        if (reader->used == reader->size) {
            reader->used = 0;
            reader->size = fread(reader->chunk, 1, sizeof reader->chunk, reader->stream);
            if (!reader->size)
                return line->size > 0;
        }
        const char *start = reader->chunk + reader->used;
        const char *end = memchr(start, '\n', reader->size - reader->used);
        const size_t size = end ? (size_t)(end - start) : reader->size - reader->used;
        text_add_bytes(line, start, size);
        reader->used += size + (end != NULL);
        if (end)
            break;
    }
    return true;
}

struct importing {
    struct context context;
    struct import *import;
    struct progress progress;
    int64_t added;
    int64_t known;
};

static void say_failure(struct importing *work, enum import_result result)
{
    if (result == IMPORT_TROUBLE)
        (void)subcommand_log_trouble(work->context.cache);
    else
        say_error("the log would exceed its half of `max_size` (%s), so nothing was imported; "
                  "raise NVCC_SAFE_MAX_SIZE, or export less with --since",
                  work->context.settings.sources[SETTING_MAX_SIZE].value);
}

static bool import_line(struct importing *work, struct text line, const char *name, int64_t number)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (str_starts(text_string(&line), byte_order_mark))
        line = (struct text){.data = line.data + strlen(byte_order_mark),
                             .size = line.size - strlen(byte_order_mark)};
    if (strspn(text_string(&line), " \t\r") == line.size)
        return true;
    const char *fault = "it is longer than 64 MB";
    const enum import_result result =
        line.size > LINE_LIMIT ? IMPORT_BAD : import_record(work->import, &line, &fault);
    work->added += result == IMPORT_ADDED;
    work->known += result == IMPORT_KNOWN;
    if (result == IMPORT_ADDED || result == IMPORT_KNOWN)
        return true;
    progress_clear(&work->progress);
    if (str_starts(line.data, "\xff\xfe"))
        fault = "it is UTF-16, as Windows PowerShell's > writes it; run `export` from cmd.exe or "
                "PowerShell 7";
    if (result == IMPORT_BAD)
        say_error("%s, line %" PRId64 ": %s; nothing was imported", name, number, fault);
    else
        say_failure(work, result);
    return false;
}

static bool import_file(struct importing *work, const char *path)
{
    const bool is_stdin = str_equal(path, "-");
    const char *name = is_stdin ? "standard input" : path;
    struct line_reader reader = {.stream = is_stdin ? stdin : file_open(path, "rb")};
    bool good = true;
    bool more = reader.stream != NULL;
    for (int64_t number = 1; good && more; number++) {
        const struct mem_mark mark = mem_mark();
        struct text line = {0};
        more = read_line(&reader, &line);
        good = !more || import_line(work, line, name, number);
        if (good)
            progress_show(&work->progress, "line %" PRId64 " of %s", number, name);
        mem_release(mark);
    }
    progress_clear(&work->progress);
    if (good && (!reader.stream || ferror(reader.stream))) {
        say_error("cannot read %s: %s; nothing was imported", name, file_error());
        good = false;
    }
    if (reader.stream && !is_stdin)
        (void)fclose(reader.stream);
    return good;
}

static enum exit_status run(const struct request *request)
{
    struct importing work = {0};
    if (!subcommand_context(&work.context))
        return EXIT_UNUSABLE;
    work.import = import_begin(context_open_cache(&work.context, CACHE_FOR_USER));
    if (!work.import)
        return subcommand_log_trouble(work.context.cache);
    const struct words paths = request->operands.count ? request->operands : WORDS("-");
    bool good = true;
    WORDS_EACH (path, &paths)
        good = good && import_file(&work, *path);
    const enum import_result result = import_end(work.import, good);
    if (result != IMPORT_ADDED)
        say_failure(&work, result);
    if (!good || result != IMPORT_ADDED)
        return EXIT_UNUSABLE;

    if (!request->json) {
        print("Imported %s; the log had %" PRId64 " already.\n", counted(work.added, "call"),
              work.known);
        return EXIT_FINE;
    }
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_number(&json, "added", work.added);
    json_number(&json, "known", work.known);
    json_end_object(&json);
    print_json(json.data);
    return EXIT_FINE;
}

const struct subcommand import_command = {
    .name = "import",
    .synopsis = "[--json] [FILE...]",
    .summary = "Add exported calls to the log",
    .details = "With no FILE, or for -, it reads standard input. A call that is already in the log "
               "is skipped.\n"
               "If any line is invalid, nothing is imported.\n",
    .switches = "--json",
    .most_operands = ANY_NUMBER,
    .run = run,
};
