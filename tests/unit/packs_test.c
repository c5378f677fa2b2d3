/* Conditions, firings and warnings of rules, and the shipped packs as a call reads them. */
#include "rules/judge.h"
#include "rules/pack.h"
#include "rules/sources.h"
#include "tests/unit/check.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

static struct world *world_with(const char *rules)
{
    struct world *world = world_new("13.0", "targets = none");
    const struct text text = text_of(rules);
    const char *error = NULL;
    if (!rules_parse(&world->rules, "x.rules", &text, RULES_USERS, &error))
        fail_msg("%s", error);
    return world;
}

static const char *rewrite(struct world *world, const char *arguments)
{
    world->input.inquiry = inquiry_new(&world->command, &world->toolkit, true);
    return world_rewrite(world, arguments);
}

/* Plans `-c k.cu` after it has failed with that output. */
static const char *after_failure(struct world *world, const char *printed)
{
    struct output output = {0};
    output_add(&output, STREAM_ERR, printed, strlen(printed));
    const struct circumstances circumstances = {.toolkit = {13, 0}, .compiles = true, .cuda = true};
    struct firings *known = &world->input.evidence.firings;
    const struct firings fired =
        rules_fired_by(&world->rules, &circumstances, &output, ATTEMPT_FAILED, known);
    LIST_EACH (const struct firing, firing, &fired)
        LIST_PUSH(known, *firing);
    return rewrite(world, "-c k.cu");
}

static struct patterns patterns_of(const struct rule *rule)
{
    struct patterns patterns = {0};
    rule_add_patterns(rule, &patterns);
    return patterns;
}

static bool lists(const struct rule_list *list, const char *name)
{
    LIST_EACH (const struct rule *const, rule, list)
        if (str_equal((*rule)->name, name))
            return true;
    return false;
}

static struct rules skimmed(void)
{
    struct rules rules = {0};
    const char *error = NULL;
    assert_true(packs_load(&rules, SHARE_FOLDER "/packs", RULES_SHIPPED, &error));
    return rules;
}

TEST(shipped_rules_read_the_same_when_skimmed)
{
    const struct rules whole = shipped_rules();
    struct rules lazy[] = {skimmed(), skimmed(), skimmed(), skimmed(), skimmed()};
    const struct rule_list all = rules_select(&whole, RULES_ALL);
    const struct rule_list on_command = rules_select(&lazy[0], RULES_ON_COMMAND);
    const struct rule_list on_success = rules_select(&lazy[1], RULES_ON_SUCCESS);
    const struct rule_list on_failure = rules_select(&lazy[2], RULES_ON_FAILURE);
    const struct rule_list verdicts = rules_verdicts(&lazy[3]);
    assert_int_equal(rules_select(&lazy[4], RULES_ALL).count, all.count);
    LIST_EACH (const struct rule *const, each, &all) {
        const struct rule *rule = *each;
        const struct rule *twin = rules_find(&lazy[4], rule->name);
        const bool acts = rule->actions.count > 1 || !rule_does(rule, ACTION_BUILTIN);
        assert_string_equal(twin->reason, rule->reason);
        assert_int_equal(twin->place.line, rule->place.line);
        assert_int_equal(patterns_of(twin).count, patterns_of(rule).count);
        assert_int_equal(lists(&verdicts, rule->name), rule_is_verdict(rule));
        assert_int_equal(lists(&on_failure, rule->name), rule_needs_evidence(rule));
        assert_int_equal(lists(&on_success, rule->name),
                         rule->warnings.count || rule->subjects[SUBJECT_IMPLICIT].count);
        assert_int_equal(lists(&on_command, rule->name),
                         acts && !rule_needs_evidence(rule) && !rule_is_verdict(rule));
    }
}

TEST(shipped_packs_have_their_headers_and_no_slip)
{
    const struct rules rules = shipped_rules();
    const struct rule_list all = rules_select(&rules, RULES_ALL);
    LIST_EACH (const struct rule *const, rule, &all)
        LIST_EACH (const struct action, action, &(*rule)->actions)
            WORDS_EACH (name, &action->operands)
                if (action->kind == ACTION_INCLUDE &&
                    !file_exists(rule_header(*rule, strchr(*name, '$') ? "." : *name)))
                    fail_msg("the pack of %s lacks its header", (*rule)->name);
    /* These packs are where the builtins are declared. */
    WORDS_EACH (warning, &rules.warnings)
        assert_contains(*warning, "has no builtin named");
}

TEST(each_row_of_a_table_is_a_rule)
{
    const struct world *world = world_with(
        "[table]\nreason = no <${header}>\naction = add -include ${header}\n"
        "row = sort g/sort.h g::sort\nhost = msvc\nrow = header-float g/float.h G_MAX\n  G_MIN\n");
    const struct rule *first = rules_find(&world->rules, "sort");
    const struct rule *second = rules_find(&world->rules, "header-float");
    assert_null(rules_find(&world->rules, "table"));
    assert_string_equal(first->reason, "no <g/sort.h>");
    assert_true(first->conditions.hosts && !second->conditions.hosts);
    assert_string_equal(second->actions.at[0].operands.at[1], "g/float.h");
    assert_int_equal(second->place.line, 6);
    assert_true(patterns_match(&second->subjects[SUBJECT_UNDECLARED], "G_MIN", NULL));
    assert_false(patterns_match(&second->subjects[SUBJECT_UNDECLARED], "g::sort", NULL));

    const struct text text = text_of("[table]\nreason = r\nrow = sort g/sort.h\n");
    const char *error = NULL;
    assert_false(rules_parse(&(struct rules){0}, "x.rules", &text, RULES_USERS, &error));
    assert_contains(error, "x.rules:3: a row needs");
}

TEST(slips_are_placed_and_what_only_looks_like_one_is_not)
{
    static const char *const cases[][2] = {
        {"argument = -G # slow\naction = drop", "x.rules:3: `# slow` is part of the value"},
        {"argument = -G ; slow\naction = drop", "x.rules:3: `; slow`"},
        {"diagnostic = oops\t#why\naction = refuse", "x.rules:3: `#why`"},
        {"undeclared = a b #c\naction = refuse", "x.rules:3: `#c`"},
        {"action = add -I${inclde}", "x.rules:3: `${inclde}` is not a variable"},
        {"action = add -I${pack/x", "x.rules:3: `${pack` is not"},
        {"exists = ${lib}/x\naction = add -g", "x.rules:3: `${lib}` is not"},
        {"action = add -I${compat}/sdk", "x.rules:3: `${compat}` was removed in version 0.2.0"},
        {"action = builtin", "x.rules:1: nvcc-safe has no builtin named `a`"},
        {"diagnostic = error: #error old|warning #940-D\naction = refuse", NULL},
        {"diagnostic = \"a # b\"\naction = add \"-DA= # \" -DB=#", NULL},
        {"fix = add #include <x>\naction = add -Wl,-rpath,${ORIGIN}/${LIB} $${mine} ${pack}", NULL},
        {"action = add -g\n[lock-step]\nreason = r\naction = builtin", NULL},
    };
    const size_t shipped = shipped_rules().warnings.count;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct words warnings =
            world_with(str_format("[a]\nreason = r\n%s", cases[i][0]))->rules.warnings;
        assert_int_equal(warnings.count, shipped + (cases[i][1] != NULL));
        if (cases[i][1])
            assert_contains(warnings.at[shipped], cases[i][1]);
    }
}

TEST(two_arguments_together)
{
    struct world *world =
        world_with("[a]\nreason = r\nwith = -G\nwith = -fopenmp|-DMP\naction = add -DBOTH");
    assert_string_equal(rewrite(world, "-G -c k.cu"), "-G -c k.cu");
    assert_string_equal(rewrite(world, "-DMP -c k.cu"), "-DMP -c k.cu");
    assert_contains(rewrite(world, "--device-debug -Xcompiler -O2,-fopenmp -c k.cu"), "-DBOTH");
}

TEST(a_rule_fires_once_for_each_value_of_its_groups)
{
    struct world *world =
        world_with("[a]\nreason = r\ndiagnostic = (\\w+): no (\\w+)\naction = add -D$2=1");
    assert_string_equal(after_failure(world, "f: no A\ng: no A\nf: no B\n"), "-c k.cu -DA=1 -DB=1");
    assert_string_equal(after_failure(world, "h: no B\nh: no C\n"), "-c k.cu -DA=1 -DB=1 -DC=1");
    assert_int_equal(world->input.evidence.firings.count, 3);
}

TEST(detail_and_never_read_indented_lines)
{
    const char *rule =
        "[a]\nreason = r\ndiagnostic = ^clash\ndetail = mine\nnever = worse\naction = add -DA";
    assert_string_equal(after_failure(world_with(rule), "clash\n  theirs\n  mine\n"),
                        "-c k.cu -DA");
    assert_string_equal(after_failure(world_with(rule), "clash\n  theirs\nother\n  mine\n"),
                        "-c k.cu");
    assert_string_equal(after_failure(world_with(rule), "clash\n  mine\nother\n  worse\n"),
                        "-c k.cu");
}

TEST(a_name_that_is_not_called)
{
    const struct words called = WORDS("read(0); // read", "f.read + p->read + F::read + ::read (1)",
                                      "puts(\"read\"), read\n(0)", "ready\nread");
    const struct words uncalled =
        WORDS("if (!read)", "read(0), f(read)", "return ::read;", "#define OK (read > 0)");
    WORDS_EACH (line, &called)
        assert_false(source_uses_uncalled(*line, "read"));
    WORDS_EACH (line, &uncalled)
        assert_true(source_uses_uncalled(*line, "read"));
}

TEST(conditions_hold_for_builtins_and_verdicts)
{
    struct world *world =
        world_with("[dead-target]\nreason = r\ntoolkit = < 13\naction = builtin\n"
                   "[flaky]\nreason = r\nhost = clang\nstatus = 7\naction = crash");
    struct circumstances circumstances = {.toolkit = {13, 0}};
    const struct process_end end = {.status = 7};
    const struct output output = {0};
    world->rules.circumstances = &circumstances;
    assert_null(rules_enabled(&world->rules, "dead-target"));
    assert_int_equal(judge(&world->rules, STAGE_NVCC, &end, &output).kind, VERDICT_ORDINARY);
    const struct words idle = rules_idle_verdicts(&world->rules);
    assert_true(words_contain(&idle, "flaky"));

    circumstances =
        (struct circumstances){.toolkit = {12, 9}, .host = HOST_CLANG, .driver = DRIVER_HOST};
    assert_non_null(rules_enabled(&world->rules, "dead-target"));
    assert_int_equal(judge(&world->rules, STAGE_NVCC, &end, &output).kind, VERDICT_CRASH);
}

TEST(a_library_s_version_is_that_of_the_header_found_first)
{
    const char *root = file_temporary_name("");
    const char *const files[][2] = {
        {"old/lib.h",
         "\xef\xbb\xbf#define LIB_MAJOR 1\r\n#define LIB_MINOR_X 99\r\n# define LIB_MINOR (9)\r\n"},
        {"new/lib.h",
         "/*\n#define LIB_MAJOR 1\n*/\n#include \"parts.h\"\n#define LIB_MAJOR OURS\n"},
        {"new/parts.h", "#include <lib.h>\n#define OURS 1\n#define LIB_MINOR 10 // tenth\n#define "
                        "TEXT \"1.10.3-rc\""},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = path_join(root, files[i][0]);
        assert_true(file_make_folders(path_parent(path)) &&
                    file_write(path, files[i][1], strlen(files[i][1]), FILE_DATA));
    }
    struct world *world = world_with(
        "[a]\nreason = r\nversion = <lib.h> LIB_MAJOR.LIB_MINOR >= 1.10, < 2\naction = add -DNEW\n"
        "[b]\nreason = r\nversion = lib.h TEXT > 1.10.2\nexists = <parts.h>\naction = add -DTEXT\n"
        "[c]\nreason = r\nabsent = <lib.h>\naction = add -DNONE");
    const char *const commands[][2] = {{"-I@/new -I@/old", " -DNEW -DTEXT"},
                                       {"-I@/old,@/new", ""},
                                       {"-isystem @/old -I@/new", " -DNEW -DTEXT"},
                                       {"-Xcompiler -idirafter,@/new", " -DNEW -DTEXT"},
                                       {"-I@", " -DNONE"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *given =
            str_format("%s -c k.cu", str_replace(commands[i][0], "@", path_with_slashes(root)));
        assert_string_equal(rewrite(world, given), str_format("%s%s", given, commands[i][1]));
    }
    assert_true(file_remove(root));
}

TEST(a_pattern_matches_the_same_before_it_is_compiled)
{
    const struct words sources =
        WORDS("-a", "-ab?", "-ab*c", "-b{0,1}a", "-x|-a", "-x(|y)|-a", "-x[(]|-a", "-x\\(|-a");
    const struct words subjects = WORDS("-a", "-ab", "-ac", "-x", "");
    WORDS_EACH (source, &sources) {
        WORDS_EACH (subject, &subjects) {
            struct pattern *fresh = pattern_new(*source, PATTERN_WHOLE, (struct ini_place){0});
            const struct patterns one = {&fresh, 1, 1};
            const bool before = patterns_match(&one, *subject, NULL);
            assert_null(patterns_check(&one));
            assert_int_equal(before, patterns_match(&one, *subject, NULL));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_rules_read_the_same_when_skimmed),
        cmocka_unit_test(shipped_packs_have_their_headers_and_no_slip),
        cmocka_unit_test(each_row_of_a_table_is_a_rule),
        cmocka_unit_test(slips_are_placed_and_what_only_looks_like_one_is_not),
        cmocka_unit_test(a_pattern_matches_the_same_before_it_is_compiled),
        cmocka_unit_test(two_arguments_together),
        cmocka_unit_test(a_rule_fires_once_for_each_value_of_its_groups),
        cmocka_unit_test(detail_and_never_read_indented_lines),
        cmocka_unit_test(a_name_that_is_not_called),
        cmocka_unit_test(conditions_hold_for_builtins_and_verdicts),
        cmocka_unit_test(a_library_s_version_is_that_of_the_header_found_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
