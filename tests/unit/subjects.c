#include "tests/unit/subjects.h"

static const struct text *only_file;

static struct text read_file(const char *path)
{
    struct text copy = {0};
    if (str_equal(path, "k.cu"))
        text_add_bytes(&copy, text_string(only_file), only_file->size);
    else if (str_starts(path, "guard/"))
        text_add(&copy, "/* a header of the guard */\n");
    return copy;
}

static struct words demangle(const struct words *names)
{
    return *names;
}

static struct text ptx_with_lines(void *context)
{
    (void)context;
    return (struct text){0};
}

static const char *ptxas_objection(void *context, const struct text *ptx)
{
    (void)context;
    (void)ptx;
    return NULL;
}

static struct text front_end_errors(void *context, const struct text *source)
{
    (void)source;
    struct bench *bench = context;
    struct text errors = {0};
    text_add(&errors, bench->front_end_errors ? bench->front_end_errors : "");
    bench->front_end_errors = NULL;
    return errors;
}

struct bench *bench_new(const char *rules, const struct text *source)
{
    struct bench *bench = mem_alloc(sizeof *bench);
    bench->wanted = words_split(rules ? rules : "", " ");
    LIST_EACH (const struct edit, edit, &edit_table)
        if (!rules)
            words_add(&bench->wanted, edit->rule);
    bench->facts.has_wanted_gpu = true;
    bench->source = *source;
    only_file = &bench->source;
    bench->tools = (struct edit_tools){bench,          read_file,       demangle,
                                       ptx_with_lines, ptxas_objection, front_end_errors};
    bench->subject = (struct edit_subject){.facts = &bench->facts,
                                           .wanted = &bench->wanted,
                                           .tools = &bench->tools,
                                           .name = "k.cu",
                                           .arch = 75,
                                           .source = source_open(&bench->source, "k.cu"),
                                           .ptx = &bench->ptx};
    return bench;
}

bool bench_set_ptx(struct bench *bench, const struct text *ptx)
{
    bench->ptx = *ptx;
    return ptx_parse(&bench->subject.module, &bench->ptx);
}

const char *bench_edit(struct bench *bench, enum edit_input input, struct findings *findings)
{
    const struct results results = edits_run(&bench->subject, input);
    const struct edited edited = replacements_apply(
        &results.replacements, input == READS_PTX ? &bench->ptx : &bench->source);
    if (findings)
        *findings = results.findings;
    return text_string(&edited.text);
}

const char *findings_print(const struct findings *findings)
{
    struct text text = {0};
    LIST_EACH (const struct finding, finding, findings)
        if (finding->kind <= FINDING_WARNING)
            text_format(&text, "%s: %s\n", finding->rule, finding_describe(finding));
    return text_string(&text);
}
