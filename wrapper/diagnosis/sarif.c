#include "wrapper/diagnosis/sarif.h"

#include "cache/secrets.h"
#include "rules/sources.h"
#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/config/install.h"
#include "wrapper/diagnosis/failed_call.h"
#include "wrapper/diagnosis/latest_calls.h"
#include "wrapper/diagnosis/summary.h"

#include <string.h>

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_NAME "SRCROOT"

struct sarif {
    const char *root;
    struct map rule_names;
    struct map seen; /* units that include one header have the same warning about it */
    struct text rules;
    struct text results;
};

static const char *address_of(const char *path)
{
    struct text address = {0};
    const bool has_drive = is_windows_path(path);
    text_add(&address, has_drive ? "file:///" : *path == '/' ? "file://" : "");
    for (const char *at = path; *at; at++) {
        const bool is_plain = (unsigned char)*at < 0x80 && char_is_word(*at) && *at != '$';
        if (is_plain || strchr("/.-~", *at) || (has_drive && at == path + 1))
            text_add_char(&address, *at);
        else
            text_format(&address, "%%%02X", (unsigned char)*at);
    }
    return text_string(&address);
}

/* In a message, braces and square brackets have a meaning of their own. */
static void add_message(struct text *json, const char *key, const char *words)
{
    words = str_replace(str_replace(words, "{", "{{"), "}", "}}");
    json_begin_object(json, key);
    json_string(json, "text", str_replace(words, "](", "\\]("));
    json_end_object(json);
}

static void add_rule(struct text *json, const struct change *warning)
{
    json_begin_object(json, NULL);
    json_string(json, "id", warning->rule);
    add_message(json, "shortDescription", warning->reason);
    if (warning->fix)
        add_message(json, "help", warning->fix);
    json_end_object(json);
}

static void add_location(struct text *json, struct source_place place)
{
    json_begin_array(json, "locations");
    json_begin_object(json, NULL);
    json_begin_object(json, "physicalLocation");
    json_begin_object(json, "artifactLocation");
    json_string(json, "uri", address_of(place.path));
    if (*place.path != '/' && !is_windows_path(place.path))
        json_string(json, "uriBaseId", ROOT_NAME);
    json_end_object(json);
    if (place.line) {
        json_begin_object(json, "region");
        json_number(json, "startLine", (int64_t)place.line);
        json_end_object(json);
    }
    json_end_object(json);
    json_end_object(json);
    json_end_array(json);
}

/* Advice on a failure is about the line of its error. Other warnings are about the whole unit. */
static struct source_place place_of(const struct record *call, const struct change *warning,
                                    bool explains_error)
{
    if (warning->file)
        return (struct source_place){warning->file, warning->line};
    const struct source_place error =
        explains_error && call->error ? source_place_of(call->error) : (struct source_place){0};
    return error.path ? error : (struct source_place){call->unit, 0};
}

/* The root is a real path, but CMake names sources as the shell does, through symbolic links. */
static const char *path_from_root(const char *root, const char *cwd, const char *file)
{
    const char *path = unit_in_project(root, cwd, file);
    const char *folder = path_is_absolute(path) ? file_resolve(path_parent(path)) : NULL;
    const char *real = folder ? unit_in_project(root, folder, path_name(path)) : path;
    return path_is_absolute(real) ? path : real;
}

static void add_result(struct sarif *sarif, const struct record *call, const struct change *warning)
{
    const bool by_werror = call_failed_by_werror(call);
    const bool explains_error =
        call_has_failed(call) && !by_werror && !warning_is_about_kernels(warning);
    struct source_place place = place_of(call, warning, explains_error);
    const char *detail = str_after(warning->detail, str_format("%s:%zu: ", place.path, place.line));
    detail = detail ? detail : warning->detail;
    place.path = path_from_root(sarif->root, call->cwd, place.path);
    const size_t known = sarif->seen.count;
    if (map_number(&sarif->seen, place.line,
                   str_format("%s %s %s", warning->rule, place.path, detail)) < known)
        return;
    const size_t rules = sarif->rule_names.count;
    const size_t rule = map_number(&sarif->rule_names, 0, warning->rule);
    if (rule == rules)
        add_rule(&sarif->rules, warning);

    struct text *json = &sarif->results;
    json_begin_object(json, NULL);
    json_string(json, "ruleId", warning->rule);
    json_number(json, "ruleIndex", (int64_t)rule);
    json_string(json, "level", by_werror || explains_error ? "error" : "warning");
    add_message(json, "message",
                str_ends(detail, warning->reason) ? detail
                                                  : str_format("%s: %s", detail, warning->reason));
    add_location(json, place);
    json_end_object(json);
}

static void add_run(struct text *json, const struct sarif *sarif)
{
    json_begin_object(json, NULL);
    json_begin_object(json, "tool");
    json_begin_object(json, "driver");
    json_string(json, "name", "nvcc-safe");
    json_string(json, "version", NVCC_SAFE_VERSION);
    json_raw(json, "rules", str_format("[%s]", text_string(&sarif->rules)));
    json_end_object(json);
    json_end_object(json);
    json_begin_object(json, "originalUriBaseIds");
    json_begin_object(json, ROOT_NAME);
    json_string(json, "uri", address_of(path_join(sarif->root, "")));
    json_end_object(json);
    json_end_object(json);
    json_raw(json, "results", str_format("[%s]", text_string(&sarif->results)));
    json_end_object(json);
}

const char *sarif_of_log(struct cache *cache, const struct log_filter *filter, const char *root)
{
    struct latest_calls calls = {0};
    if (!latest_calls_read(&calls, cache, filter))
        return NULL;
    struct sarif sarif = {.root = path_with_slashes(root)};
    for (size_t i = calls.count; i-- > 0;) {
        const struct mem_mark mark = mem_mark();
        struct record call = log_fetch(cache, calls.at[i].id);
        secrets_mask(&call);
        LIST_EACH (const struct change, warning, &call.warnings)
            if (!warning->file ||
                !words_contain(&calls.at[i].superseded, latest_call_path(call.cwd, warning->file)))
                add_result(&sarif, &call, warning);
        if (!call.warnings.count)
            mem_release(mark);
    }
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "$schema", SCHEMA);
    json_string(&json, "version", "2.1.0");
    json_begin_array(&json, "runs");
    add_run(&json, &sarif);
    json_end_array(&json);
    json_end_object(&json);
    text_add_char(&json, '\n');
    return text_string(&json);
}
