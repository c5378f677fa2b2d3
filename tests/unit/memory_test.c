/* Which stages wait for memory, and which are stopped when it runs out. */
#include "tests/unit/check.h"
#include "wrapper/shim/memory_turn.h"

enum { GB = 1 << 20, SECOND = 1000000, FAMILY = 77, NOW = 100 * SECOND };

static struct ledger_row stage(uint64_t number, enum ledger_state state, uint32_t known_kb,
                               uint32_t used_kb)
{
    return (struct ledger_row){.owner = number,
                               .family = FAMILY,
                               .since_us = NOW - 10 + number,
                               .seen_us = NOW,
                               .state = state,
                               .known_kb = known_kb,
                               .guess_kb = GB / 2,
                               .used_kb = used_kb};
}

static struct ledger ledger_of(struct ledger_row row)
{
    struct ledger ledger = {0};
    ledger_put(&ledger, &row);
    return ledger;
}

static struct free_memory free_gb(int64_t gigabytes)
{
    return (struct free_memory){gigabytes * GB, 16 * GB};
}

TEST(a_stage_that_is_alone_always_starts)
{
    const struct ledger_row huge = stage(2, LEDGER_WAITING, 100 * GB, 0);
    struct ledger ledger = ledger_of(huge);
    assert_true(ledger_admits(&ledger, &huge, free_gb(0)));
    struct ledger_row other = stage(1, LEDGER_RUNNING, GB, GB);
    ledger_put(&ledger, &other);
    assert_false(ledger_admits(&ledger, &huge, free_gb(15)));
    assert_true(ledger_admits(&ledger, &huge, (struct free_memory){0}));
    other.group = 1;
    ledger_put(&ledger, &other);
    assert_true(ledger_admits(&ledger, &huge, free_gb(15)));
}

TEST(what_a_running_stage_will_still_take_is_not_free)
{
    const struct ledger_row next = stage(2, LEDGER_WAITING, 4 * GB, 0);
    const struct ledger growing = ledger_of(stage(1, LEDGER_RUNNING, 6 * GB, GB));
    const struct ledger grown = ledger_of(stage(1, LEDGER_RUNNING, 6 * GB, 6 * GB));
    assert_false(ledger_admits(&growing, &next, free_gb(9)));
    assert_true(ledger_admits(&growing, &next, free_gb(10)));
    assert_true(ledger_admits(&grown, &next, free_gb(5)));
}

TEST(an_unknown_stage_is_expected_to_be_like_its_siblings)
{
    const struct ledger_row next = stage(2, LEDGER_WAITING, 0, 0);
    struct ledger_row sibling = stage(1, LEDGER_RUNNING, 0, 4 * GB);
    struct ledger ledger = ledger_of(sibling);
    assert_int_equal(ledger_need_kb(&ledger, &next), 6 * GB);
    ledger_finish(&ledger, &sibling, 5 * GB);
    assert_int_equal(ledger_need_kb(&ledger, &next), 5 * GB);
    ledger_finish(&ledger, &sibling, GB);
    assert_int_equal(ledger_need_kb(&ledger, &next), 3 * GB);
    sibling.family++;
    ledger = ledger_of(sibling);
    assert_int_equal(ledger_need_kb(&ledger, &next), GB / 2);
}

TEST(a_long_wait_comes_before_later_stages_and_never_blocks_itself)
{
    struct ledger_row large = stage(1, LEDGER_WAITING, 20 * GB, 0);
    const struct ledger_row small = stage(2, LEDGER_WAITING, GB, 0);
    struct ledger ledger = ledger_of(large);
    ledger_put(&ledger, &small);
    assert_true(ledger_admits(&ledger, &small, free_gb(8)));
    large.since_us -= 60 * SECOND;
    ledger_put(&ledger, &large);
    assert_false(ledger_admits(&ledger, &small, free_gb(8)));
    assert_true(ledger_admits(&ledger, &large, free_gb(8)));
}

TEST(only_the_youngest_stage_is_stopped_and_only_when_memory_runs_out)
{
    const struct ledger_row rows[] = {
        stage(1, LEDGER_STOPPABLE, 0, 5 * GB), stage(2, LEDGER_STOPPABLE, 0, 5 * GB),
        stage(3, LEDGER_STOPPABLE, 0, 5 * GB), stage(4, LEDGER_RUNNING, 0, GB)};
    struct ledger ledger = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ledger_put(&ledger, &rows[i]);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(ledger_evicts(&ledger, &rows[i], free_gb(0)), i == 2);
        assert_false(ledger_evicts(&ledger, &rows[i], free_gb(1)));
    }
    ledger = ledger_of(rows[0]);
    assert_false(ledger_evicts(&ledger, &rows[0], free_gb(0)));
}

TEST(the_row_of_a_dead_process_or_an_earlier_boot_is_dropped)
{
    const struct ledger_row row = stage(1, LEDGER_RUNNING, GB, GB);
    struct text bytes = {0};
    text_add_bytes(&bytes, &row, sizeof row);
    text_add(&bytes, "torn");
    assert_int_equal(ledger_parse(&bytes, NOW + SECOND).count, 1);
    assert_int_equal(ledger_parse(&bytes, NOW + 10 * SECOND).count, 0);
    assert_int_equal(ledger_parse(&bytes, NOW - SECOND).count, 0);
}

TEST(needs_come_back_from_their_text)
{
    const struct memory_needs needs = {UINT32_MAX, {[STAGE_CICC] = GB, [STAGE_ARCHIVE] = 1}};
    const struct memory_needs back = memory_needs_parse(memory_needs_print(&needs));
    assert_true(memcmp(&needs, &back, sizeof needs) == 0);
    assert_int_equal(memory_needs_parse("1 x -5").peak_kb[1], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stage_that_is_alone_always_starts),
        cmocka_unit_test(what_a_running_stage_will_still_take_is_not_free),
        cmocka_unit_test(an_unknown_stage_is_expected_to_be_like_its_siblings),
        cmocka_unit_test(a_long_wait_comes_before_later_stages_and_never_blocks_itself),
        cmocka_unit_test(only_the_youngest_stage_is_stopped_and_only_when_memory_runs_out),
        cmocka_unit_test(the_row_of_a_dead_process_or_an_earlier_boot_is_dropped),
        cmocka_unit_test(needs_come_back_from_their_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
