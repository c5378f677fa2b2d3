#include "tests/unit/support.h"

#include "rules/pack.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *const *error)
{
    if (!condition) {
        (void)fprintf(stderr, "test set-up failed: %s\n", *error ? *error : file_error());
        abort();
    }
}

size_t random_below(size_t bound)
{
    static uint64_t state;
    if (!state)
        state = hash_string(HASH_START, system_env("SEED") ? system_env("SEED") : "1");
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (size_t)(state % bound);
}

const char *random_word(const char *words)
{
    const struct words all = words_split(words, " ");
    return all.at[random_below(all.count)];
}

const char *random_string(const char *alphabet, size_t longest)
{
    struct text text = {0};
    for (size_t size = random_below(longest + 1); size; size--)
        text_add_char(&text, alphabet[random_below(strlen(alphabet))]);
    return text_string(&text);
}

struct text text_of(const char *string)
{
    struct text text = {0};
    text_add(&text, string);
    return text;
}

struct rules shipped_rules(void)
{
    struct rules rules = {0};
    const char *error = NULL;
    /* Read as a user's, so that every pattern is compiled and checked. */
    require(packs_load(&rules, SHARE_FOLDER "/packs", RULES_USERS, &error), &error);
    return rules;
}

struct toolkit toolkit_like(const char *version)
{
    const bool is_13 = str_starts(version, "13");
    const char *old = is_13 ? "" : "sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72";
    const char *recent = str_equal(version, "12.0") ? "" : "sm_100 sm_103 sm_120 sm_121";
    struct toolkit toolkit = toolkit_from_answers(&(struct toolkit_answers){
        .version = str_format("Cuda compilation tools, release %s, V%s.1\n", version, version),
        .help = "--device-debug      (-G)\n--maxrregcount <amount>      (-maxrregcount)\n"
                "--fmad {true|false}      (-fmad)\n--machine {64}      (-m)\n--m64      (-m64)\n"
                "--static-global-template-stub {true|false}  (-static-global-template-stub)\n"
                "--device-entity-has-hidden-visibility {true|false}  "
                "(-device-entity-has-hidden-visibility)\n"
                "--lib      (-lib)\n--fatbin      (-fatbin)\n--brand-new <value>      (-new)\n"
                "--Wreorder      (-Wreorder)\n--no-align-double      --no-align-double\n",
        .codes = str_format("%s sm_75 sm_80 sm_86 sm_87 sm_89 sm_90 %s %s", old, recent,
                            is_13 ? "sm_110" : ""),
        .dry_run = is_13 ? "gcc -D__CUDA_ARCH__=750 -E" : "gcc -D__CUDA_ARCH__=520 -E",
    });
    toolkit.supervised = true;
    return toolkit;
}

static struct words files;

void set_files(struct words pairs)
{
    files = pairs;
}

static const char *read_file(const char *path, size_t limit, enum group_kind kind)
{
    (void)kind;
    (void)limit;
    for (size_t i = 0; i + 1 < files.count; i += 2)
        if (str_equal(files.at[i], path))
            return files.at[i + 1];
    return NULL;
}

static bool exists(const char *path)
{
    return read_file(path, 0, GROUP_RESPONSE_FILE) != NULL;
}

struct command_source source_for(const struct toolkit *toolkit)
{
    return (struct command_source){
        .options = &toolkit->options, .read_file = read_file, .file_exists = exists};
}

struct world *world_new(const char *toolkit_version, const char *settings)
{
    struct world *world = mem_alloc(sizeof *world);
    world->toolkit = toolkit_like(toolkit_version);
    world->rules = shipped_rules();
    world->settings = settings_defaults();
    const struct text settings_text = text_of(settings);
    struct text table = {0};
    const char *error = NULL;
    require(settings_parse(&world->settings, "test.conf", &settings_text, &error) &&
                file_read(SHARE_FOLDER "/cuda.table", SIZE_MAX, &table) &&
                arch_table_parse(&world->table, text_string(&table)),
            &error);
    WORDS_EACH (name, &world->settings.skip)
        (void)rules_skip(&world->rules, *name);
    world->input = (struct plan_input){
        .command = &world->command,
        .surroundings = {"/project", "gcc"},
        .toolkit = &world->toolkit,
        .table = &world->table,
        .rules = &world->rules,
        .settings = &world->settings,
    };
    return world;
}

struct plan world_plan(struct world *world, const struct words *arguments)
{
    const struct command_source source = source_for(&world->toolkit);
    const char *error = NULL;
    require(command_parse(&world->command, arguments, &source, &error), &error);
    return plan_make(&world->input);
}

const char *world_rewrite(struct world *world, const char *arguments)
{
    const struct words words = words_split(arguments, " ");
    const struct plan plan = world_plan(world, &words);
    const struct words planned = command_words(&plan.command);
    return words_join(&planned, " ");
}
