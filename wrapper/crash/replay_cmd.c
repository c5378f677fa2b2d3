#include "wrapper/crash/replay_cmd.h"

#include "wrapper/base/command_line.h"
#include "wrapper/base/path.h"
#include "wrapper/cuda/quoting.h"

#include <string.h>

/* With its quotes protected too, cmd.exe sees nothing as quoted and acts on nothing. */
static const char *literally(const char *string)
{
    struct text text = {0};
    for (; *string; string++) {
        text_add(&text, *string == '%' ? "%" : strchr("\"^&|<>()", *string) ? "^" : "");
        text_add_char(&text, (char)(strchr("\r\n", *string) ? ' ' : *string));
    }
    return text_string(&text);
}

/* For use between quotes. No file's name has a quote of its own. */
static const char *native_path(const char *path)
{
    return str_replace(str_replace(path, "/", "\\"), "%", "%%");
}

static void add_run(struct bundle_files *files, struct text *line, struct text *run)
{
    if (!run->size)
        return;
    const char *name = str_format("arguments-%zu.txt", files->count);
    LIST_PUSH(files, (struct bundle_file){name, *run, FILE_DATA});
    text_format(line, " -optf \"%%here%%%s\"", name);
    *run = (struct text){0};
}

static const char *arguments_of(struct bundle_files *files, const struct words *words)
{
    enum { LINE_LIMIT = 7000 }; /* of 8191 */
    const char *whole = literally(command_line_join(words));
    if (strlen(whole) <= LINE_LIMIT)
        return str_format(" %s", whole);
    struct text line = {0};
    struct text run = {0};
    for (size_t i = 0; i < words->count;) {
        /* What does not start with a dash may be the value of the word before, and stays with it.
         */
        struct words group = WORDS(words->at[i++]);
        if (*group.at[0] == '-' && i < words->count &&
            (*words->at[i] != '-' || str_starts(group.at[0], "-X")))
            words_add(&group, words->at[i++]);
        const char *first = quote_options_word(group.at[0]);
        const char *second = group.count > 1 ? quote_options_word(group.at[1]) : "";
        if (first && second) {
            text_format(&run, "%s %s\n", first, second);
        } else {
            add_run(files, &line, &run);
            text_format(&line, " %s", literally(command_line_join(&group)));
        }
    }
    add_run(files, &line, &run);
    return text_string(&line);
}

static bool is_ascii(const char *string)
{
    while (*string && !(*string & 0x80))
        string++;
    return !*string;
}

void batch_add_replay(struct bundle_files *files, const struct reproducer *reproducer)
{
    struct text body = {0};
    text_format(&body,
                "set \"here=%%~dp0\"\n"
                "set \"work=%%TEMP%%\\nvcc-safe-replay-%%RANDOM%%%%RANDOM%%\"\n"
                "set \"tool=%s\"\n"
                "if not exist \"%%tool%%\" set \"tool=%s\"\n"
                "if defined REPLAY_TOOL set \"tool=%%REPLAY_TOOL%%\"\n",
                native_path(reproducer->tool), native_path(path_name(reproducer->tool)));
    WORDS_EACH (setting, &reproducer->environment)
        text_format(&body, "set %s\n", literally(*setting));
    /* A whole command runs in the project's folder, and a stage beside a copy of its inputs. */
    const char *start = reproducer->folder
                            ? str_format("pushd \"%s\"\n", native_path(reproducer->folder))
                            : "if exist \"%here%input\" copy \"%here%input\\*\" \"%work%\" >nul\n"
                              "pushd \"%work%\"\n";
    text_format(&body,
                "set status=125\n"
                "mkdir \"%%work%%\"\n"
                "if errorlevel 1 goto end\n"
                "%s"
                "if errorlevel 1 goto clean\n"
                "\"%%tool%%\"%s%s%s\n"
                "set status=%%errorlevel%%\n"
                "popd\n"
                ":clean\n"
                "rmdir /s /q \"%%work%%\"\n"
                ":end\n",
                start,
                reproducer->folder
                    ? arguments_of(files, &reproducer->arguments)
                    : str_format(" %s", literally(command_line_join(&reproducer->arguments))),
                reproducer->folder ? " -o \"%work%\\output\"" : "",
                words_contain(&reproducer->arguments, "-") ? " <\"%here%input\\stdin\"" : "");

    /* cmd.exe reads each line in the console's code page. */
    const bool plain = is_ascii(body.data);
    const char *script = str_format(
        "@echo off\n"
        "rem Runs the command that crashed again, and exits with its status.\n"
        "rem REPLAY_TOOL names another copy of the program to run.\n"
        "setlocal DisableDelayedExpansion\n"
        "%s%s%s"
        "exit /b %%status%%\n",
        plain ? ""
              : "for /f \"tokens=2 delims=:.\" %%p in ('chcp') do set page=%%p\nchcp 65001 >nul\n",
        body.data, plain ? "" : "chcp %page% >nul\n");
    struct bundle_file file = {.name = "replay.cmd", .use = FILE_SCRIPT};
    text_add(&file.content, str_replace(script, "\n", "\r\n"));
    LIST_PUSH(files, file);
}
