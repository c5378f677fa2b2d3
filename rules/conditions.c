#include "rules/conditions.h"

#include <string.h>

enum { AGE_MAY_BE_CXX03 = AGE_MODERN + 1, AGE_MAY_BE_CXX17 };

struct circumstances circumstances_of(const struct unit *unit, struct version toolkit)
{
    return (struct circumstances){
        .toolkit = toolkit,
        .host = unit->host,
        .driver = DRIVER_NVCC,
        .compiles = unit->sources.count > 0,
        .links = unit->mode == MODE_LINK || unit->mode == MODE_DEVICE_LINK,
        .cuda = unit->has_cuda_source || unit->mode == MODE_DEVICE_LINK,
        .probe = unit->probe == PROBE_FEATURE,
    };
}

const char *entry_value(const struct ini_entry *entry, const char *between_lines)
{
    const char *value = entry->value;
    return ini_unquote(strchr(value, '\n') ? str_replace(value, "\n", between_lines) : value);
}

const char *enum_set_read(enum_set *set, const char *value, struct words names)
{
    const struct words words = words_split(str_lower(value), " \t,");
    *set = 0;
    WORDS_EACH (word, &words) {
        size_t index = 0;
        while (index < names.count && !str_equal(names.at[index], *word))
            index++;
        if (index == names.count)
            return str_format("`%s` is not one of: %s", *word, words_join(&names, ", "));
        *set |= SET_OF(index);
    }
    return *set ? NULL : str_format("expected one of: %s", words_join(&names, ", "));
}

static const char *read_bounds(struct version_bounds *bounds, const char *value)
{
    const struct words pieces = words_split(value, ",");
    WORDS_EACH (written, &pieces) {
        const char *text = str_trim(*written);
        const char *sign = str_slice(text, strspn(text, "<=>"));
        const char *number = str_trim(text + strlen(sign));
        const struct version_bound bound = {
            .release = release_parse(number),
            .below = *sign == '<',
            .above = *sign == '>',
            .equal = !*sign || str_ends(sign, "="),
        };
        if ((*sign && !str_among(sign, "< <= = == >= >")) || !bound.release.count ||
            strpbrk(number, " \t<=>") ||
            (bound.release.count == 1 && number[strspn(number, "0123456789")]))
            return str_format("`%s` is not a bound such as `>= 13.0` or `< 12`", text);
        LIST_PUSH(bounds, bound);
    }
    return NULL;
}

static const char *read_library(struct conditions *conditions, const char *value)
{
    const char *header = value + (*value == '<');
    const size_t header_size = strcspn(header, "> \t");
    const char *macros = header + header_size + (header[header_size] == '>');
    const size_t macros_size = strcspn(macros, "<=>");
    struct library_version library = {
        .header = str_slice(header, header_size),
        .macros = words_split(str_slice(macros, macros_size), " \t."),
    };
    const char *cause = read_bounds(&library.bounds, macros + macros_size);
    bool named = library.macros.count && library.macros.count <= RELEASE_PARTS;
    WORDS_EACH (macro, &library.macros)
        named = named && char_is_word(**macro) && !char_is_digit(**macro);
    if (!named || (!cause && !library.bounds.count))
        return "expected a header, its macros and bounds, as in "
               "`version = <lib/version.h> LIB_MAJOR.LIB_MINOR >= 2.1`";
    LIST_PUSH(&conditions->libraries, library);
    return cause;
}

const char *conditions_read(struct conditions *conditions, const struct ini_entry *entry)
{
    const char *key = entry->name;
    const char *value = entry_value(entry, " ");
    if (!*value)
        return str_format("`%s` has no value", key);
    if (str_equal(key, "toolkit"))
        return read_bounds(&conditions->toolkit, value);
    if (str_equal(key, "host"))
        return enum_set_read(&conditions->hosts, value, WORDS("gcc", "clang", "msvc"));
    if (str_equal(key, "mode"))
        return enum_set_read(&conditions->modes, value, WORDS("compile", "link"));
    if (str_equal(key, "unit"))
        return enum_set_read(&conditions->units, value, WORDS("cuda", "host"));
    if (str_equal(key, "driver"))
        return enum_set_read(&conditions->drivers, value, WORDS("nvcc", "host", "cuda-host"));
    if (str_equal(key, "age"))
        return enum_set_read(&conditions->ages, value,
                             WORDS("unknown", "old", "modern", "c++03", "c++17"));
    if (str_equal(key, "version"))
        return read_library(conditions, value);
    if (str_equal(key, "never"))
        LIST_PUSH(&conditions->vetoes,
                  pattern_new(entry_value(entry, ""), PATTERN_ANYWHERE, entry->place));
    else if (str_equal(key, "with"))
        LIST_PUSH(&conditions->companions,
                  pattern_new(entry_value(entry, ""), PATTERN_WHOLE, entry->place));
    else
        words_add(str_equal(key, "exists") ? &conditions->present : &conditions->absent, value);
    return NULL;
}

static bool within(const struct version_bounds *bounds, const struct release *actual)
{
    LIST_EACH (const struct version_bound, bound, bounds) {
        size_t i = 0;
        while (i < bound->release.count && i < actual->count &&
               actual->parts[i] == bound->release.parts[i])
            i++;
        const bool same = i == bound->release.count || i == actual->count;
        if (!actual->count || !(same                                         ? bound->equal
                                : actual->parts[i] < bound->release.parts[i] ? bound->below
                                                                             : bound->above))
            return false;
    }
    return true;
}

static bool allows(enum_set allowed, enum_set actual)
{
    return !allowed || (allowed & actual);
}

/* The cheapest questions come first. */
static bool answers_fit(const struct conditions *conditions, const char *pack,
                        struct inquiry *inquiry)
{
    LIST_EACH (struct pattern *, pattern, &conditions->companions)
        if (!inquiry || !inquiry_has_argument(inquiry, &(struct patterns){pattern, 1, 1}))
            return false;
    WORDS_EACH (name, &conditions->present)
        if (!inquiry || !inquiry_exists(inquiry, *name, pack))
            return false;
    WORDS_EACH (name, &conditions->absent)
        if (!inquiry || inquiry_exists(inquiry, *name, pack))
            return false;
    LIST_EACH (const struct library_version, library, &conditions->libraries) {
        const struct release release =
            inquiry ? inquiry_release(inquiry, library->header, &library->macros)
                    : (struct release){0};
        if (!within(&library->bounds, &release))
            return false;
    }
    return true;
}

bool conditions_hold(const struct conditions *conditions, const char *pack,
                     const struct circumstances *circumstances)
{
    const struct version version = circumstances->toolkit;
    const struct release toolkit = {{version.major, version.minor}, version.major ? 2 : 0};
    const enum_set modes = (circumstances->compiles ? SET_OF(FILTER_COMPILE) : 0) |
                           (circumstances->links ? SET_OF(FILTER_LINK) : 0);
    const enum_set drivers = SET_OF(circumstances->driver) |
                             (circumstances->driver == DRIVER_CUDA_HOST ? SET_OF(DRIVER_HOST) : 0);
    return within(&conditions->toolkit, &toolkit) &&
           allows(conditions->hosts, SET_OF(circumstances->host)) &&
           allows(conditions->drivers, drivers) && allows(conditions->modes, modes) &&
           allows(conditions->units, SET_OF(circumstances->cuda ? UNIT_CUDA : UNIT_HOST)) &&
           answers_fit(conditions, pack, circumstances->inquiry);
}

bool conditions_allow_age(const struct conditions *conditions,
                          const struct circumstances *circumstances)
{
    enum_set ages = SET_OF(circumstances->age);
    if (circumstances->age != AGE_MODERN && !circumstances->needs_cxx11)
        ages |= SET_OF(AGE_MAY_BE_CXX03);
    if (circumstances->follows_library)
        ages |= SET_OF(AGE_MAY_BE_CXX17);
    return allows(conditions->ages, ages);
}
