#include "wrapper/cuda/arch.h"

#include <string.h>

static const char *const prefixes[] = {
    [CODE_MACHINE] = "sm_", [CODE_PTX] = "compute_", [CODE_LTO] = "lto_"};
static const char *const suffixes[] = {
    [ARCH_PLAIN] = "", [ARCH_FAMILY] = "f", [ARCH_SPECIFIC] = "a"};

/* Reads one to four digits, and moves past them. */
static bool take_number(const char **string, int *number)
{
    const size_t size = strspn(*string, "0123456789");
    if (size < 1 || size > 4)
        return false;
    *number = 0;
    for (size_t i = 0; i < size; i++)
        *number = *number * 10 + ((*string)[i] - '0');
    *string += size;
    return true;
}

bool version_parse(const char *string, struct version *version)
{
    *version = (struct version){0};
    if (!take_number(&string, &version->major))
        return false;
    if (*string != '.')
        return !*string;
    string++;
    return take_number(&string, &version->minor) && (!*string || *string == '.');
}

int version_compare(struct version a, struct version b)
{
    return a.major != b.major ? a.major - b.major : a.minor - b.minor;
}

const char *version_name(struct version version)
{
    return str_format("%d.%d", version.major, version.minor);
}

bool arch_equal(struct arch a, struct arch b)
{
    return a.number == b.number && a.scope == b.scope;
}

bool code_parse(const char *string, struct code *code)
{
    for (code->kind = CODE_MACHINE; code->kind <= CODE_LTO; code->kind++) {
        const char *rest = str_after(string, prefixes[code->kind]);
        if (!rest || *rest == '0' || !take_number(&rest, &code->arch.number))
            continue;
        for (code->arch.scope = ARCH_PLAIN; code->arch.scope <= ARCH_SPECIFIC; code->arch.scope++)
            if (str_equal(rest, suffixes[code->arch.scope]))
                return true;
    }
    return false;
}

const char *code_name(struct code code)
{
    return str_format("%s%d%s", prefixes[code.kind], code.arch.number, suffixes[code.arch.scope]);
}

void gpus_add(struct gpus *gpus, int number)
{
    if (gpus_contain(gpus, number))
        return;
    LIST_PUSH(gpus, number);
    for (size_t i = gpus->count - 1; i && gpus->at[i - 1] > number; i--) {
        gpus->at[i] = gpus->at[i - 1];
        gpus->at[i - 1] = number;
    }
}

bool gpus_contain(const struct gpus *gpus, int number)
{
    LIST_EACH (const int, gpu, gpus)
        if (*gpu == number)
            return true;
    return false;
}

struct words gpus_names(const struct gpus *gpus)
{
    struct words names = {0};
    LIST_EACH (const int, gpu, gpus)
        words_add(&names, str_format("sm_%d", *gpu));
    return names;
}

bool gpu_parse(const char *string, int *number)
{
    static const char *const starts[] = {"sm_", "sm-", "sm", "compute_"};
    const char *rest = str_lower(string);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(rest, starts[i]))
            rest += strlen(starts[i]);
    if (!take_number(&rest, number))
        return false;
    if (*rest == '.' && char_is_digit(rest[1])) {
        *number = *number * 10 + (rest[1] - '0');
        rest += 2;
    }
    rest += *rest == 'a' || *rest == 'f';
    return *number >= 10 && (!*rest || str_among(rest, "+ptx -real -virtual"));
}

static void read_retired(struct arch_table *table, const char *line)
{
    enum { TAG, FAMILY, CUDA, COLUMNS };
    const struct words cell = words_split(line, " \t");
    LIST_EACH (struct arch_row, row, table)
        if (cell.count == COLUMNS && !row->tegra && str_equal(row->family, cell.at[FAMILY]))
            (void)version_parse(cell.at[CUDA], &row->last_driver);
}

bool arch_table_parse(struct arch_table *table, const char *content)
{
    enum { TAG, NUMBER, FIRST, LAST, KIND, RENAMED, FAMILY, COLUMNS };
    const struct words lines = words_split(content, "\r\n");
    WORDS_EACH (line, &lines) {
        if (str_starts(*line, "retired "))
            read_retired(table, *line);
        if (!str_starts(*line, "gpu "))
            continue;
        const struct words cell = words_split(*line, " \t");
        struct arch_row row = {0};
        if (cell.count != COLUMNS || !gpu_parse(cell.at[NUMBER], &row.number) ||
            !version_parse(cell.at[FIRST], &row.first) ||
            !(str_equal(cell.at[LAST], "-") || version_parse(cell.at[LAST], &row.last)) ||
            !(str_equal(cell.at[RENAMED], "-") || gpu_parse(cell.at[RENAMED], &row.renamed)))
            return false;
        row.tegra = str_equal(cell.at[KIND], "tegra");
        row.family = cell.at[FAMILY];
        LIST_PUSH(table, row);
    }
    return table->count > 0;
}

const struct arch_row *arch_table_find(const struct arch_table *table, int number)
{
    LIST_EACH (const struct arch_row, row, table)
        if (row->number == number)
            return row;
    return NULL;
}

static bool is_tegra(const struct arch_table *table, int number)
{
    const struct arch_row *row = arch_table_find(table, number);
    return row && row->tegra;
}

bool code_fits(const struct arch_table *table, struct code code, int gpu)
{
    const int number = code.arch.number;
    if (number >= gpu || code.arch.scope == ARCH_SPECIFIC)
        return number == gpu;
    if (code.kind != CODE_MACHINE && code.arch.scope == ARCH_PLAIN)
        return true;
    return number / 10 == gpu / 10 && !is_tegra(table, number) && !is_tegra(table, gpu);
}
