#include "wrapper/ptx/ptx.h"

#include "wrapper/syntax/mangled_names.h"

#include <stdlib.h>
#include <string.h>

/* A token is a word, a string or one other character. At the end of the text it is empty. */
struct lexer {
    const char *next;
    struct slice token;
    bool starts_line;
    struct slice mark; /* the word of one that stands just before the token */
    bool broken;       /* a comment or string has no end */
};

static bool is_word_part(char c)
{
    return char_is_word(c) || c == '.' || c == '%' || c == '$';
}

static const char *skip_blanks(struct lexer *lexer, const char *at)
{
    for (;;) {
        if (char_is_space(*at)) {
            lexer->starts_line |= *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            if (str_starts(at, PTX_MARK_PREFIX))
                lexer->mark = (struct slice){at + strlen(PTX_MARK_PREFIX),
                                             strcspn(at + strlen(PTX_MARK_PREFIX), " *")};
            for (at += 2; *at && !(at[0] == '*' && at[1] == '/'); at++)
                continue;
            lexer->broken |= !*at;
            at += *at ? 2 : 0;
        } else {
            return at;
        }
    }
}

static void advance(struct lexer *lexer)
{
    lexer->starts_line = false;
    const char *start = skip_blanks(lexer, lexer->next);
    const char *end = start;
    if (*end == '"') {
        for (end++; *end && *end != '"'; end++)
            end += end[0] == '\\' && end[1];
        lexer->broken |= !*end;
        end += *end != '\0';
    } else if (is_word_part(*end)) {
        while (is_word_part(*end) || (end[0] == ':' && end[1] == ':'))
            end += *end == ':' ? 2 : 1;
    } else {
        end += *end != '\0';
    }
    lexer->token = slice_between(start, end);
    lexer->next = end;
}

static bool at_char(const struct lexer *lexer, char c)
{
    return lexer->token.size == 1 && lexer->token.at[0] == c;
}

static uint64_t read_number(struct lexer *lexer)
{
    uint64_t number = 0;
    advance(lexer);
    return slice_to_number(lexer->token, &number) ? number : 0;
}

static struct ptx_location read_location(struct lexer *lexer, const struct ptx_function *function)
{
    const uint64_t file = read_number(lexer);
    return (struct ptx_location){function->statements.count, file, (unsigned)read_number(lexer)};
}

/* `.loc FILE LINE COLUMN [, function_name NAME, inlined_at FILE LINE COLUMN]` ends with its line.
 */
static void read_loc(struct lexer *lexer, struct ptx_function *function)
{
    const struct ptx_location innermost = read_location(lexer, function);
    for (; lexer->token.size && !lexer->starts_line; advance(lexer)) {
        if (slice_is(lexer->token, "inlined_at")) {
            const struct ptx_location caller = read_location(lexer, function);
            LIST_PUSH(&function->locations, caller);
        }
    }
    LIST_PUSH(&function->locations, innermost);
}

static void read_file_name(struct lexer *lexer, struct ptx_module *module)
{
    const uint64_t number = read_number(lexer);
    advance(lexer);
    if (lexer->token.size >= 2 && *lexer->token.at == '"')
        LIST_PUSH(&module->files,
                  (struct ptx_file){number, {lexer->token.at + 1, lexer->token.size - 2}});
}

/* The part of an opcode that starts at `start`, up to a dot or a colon. */
static struct slice part_at(struct slice opcode, size_t start)
{
    size_t end = start;
    while (end < opcode.size && opcode.at[end] != '.' && opcode.at[end] != ':')
        end++;
    return (struct slice){opcode.at + start, end - start};
}

static const struct {
    const char *name;
    enum ptx_op op;
} ops[] = {
    {"add", PTX_ADD},       {"mov", PTX_MOV},         {"ld", PTX_LD},
    {"mul", PTX_MUL},       {"st", PTX_ST},           {"setp", PTX_SETP},
    {"bra", PTX_BRANCH},    {"cvt", PTX_CVT},         {"shl", PTX_SHL},
    {"and", PTX_AND},       {"sub", PTX_SUB},         {"mad", PTX_MAD},
    {"selp", PTX_SELP},     {"shr", PTX_SHR},         {"or", PTX_OR},
    {"xor", PTX_XOR},       {"not", PTX_NOT},         {"neg", PTX_NEG},
    {"cvta", PTX_CVTA},     {"atom", PTX_ATOM},       {"red", PTX_ATOM},
    {"sust", PTX_SUST},     {"membar", PTX_FENCE},    {"fence", PTX_FENCE},
    {"bar", PTX_BARRIER},   {"barrier", PTX_BARRIER}, {"mbarrier", PTX_BARRIER},
    {"shfl", PTX_SHUFFLE},  {"vote", PTX_SHUFFLE},    {"match", PTX_SHUFFLE},
    {"redux", PTX_SHUFFLE}, {"call", PTX_CALL},       {"brx", PTX_BRANCH},
    {"ret", PTX_END},       {"exit", PTX_END},        {"trap", PTX_END},
};

static const struct {
    const char *name;
    unsigned traits;
} modifier_traits[] = {
    {"f32", PTX_FLOAT},
    {"s64", PTX_WIDE},
    {"u64", PTX_WIDE},
    {"b64", PTX_WIDE},
    {"f64", PTX_FLOAT},
    {"f16", PTX_FLOAT},
    {"global", PTX_GLOBAL},
    {"shared", PTX_SHARED},
    {"local", PTX_PRIVATE},
    {"const", PTX_PRIVATE},
    {"param", PTX_PRIVATE | PTX_PARAM},
    {"volatile", PTX_VOLATILE},
    {"relaxed", PTX_ORDERED},
    {"acquire", PTX_ORDERED},
    {"release", PTX_ORDERED},
    {"acq_rel", PTX_ORDERED},
    {"sync", PTX_SYNC},
    {"v2", PTX_VECTOR},
    {"v4", PTX_VECTOR},
    {"v8", PTX_VECTOR},
    {"cg", PTX_UNCACHED},
    {"cv", PTX_UNCACHED},
};

static void classify(struct ptx_statement *statement)
{
    const struct slice opcode = statement->opcode;
    const struct slice name = part_at(opcode, 0);
    for (size_t i = 0; i < COUNT_OF(ops) && statement->op == PTX_OTHER; i++)
        if (*name.at == *ops[i].name && slice_is(name, ops[i].name))
            statement->op = ops[i].op;
    for (size_t at = name.size; statement->op != PTX_OTHER && at < opcode.size; at++) {
        if (opcode.at[at] != '.')
            continue;
        const struct slice part = part_at(opcode, at + 1);
        for (size_t i = 0; part.size && i < COUNT_OF(modifier_traits); i++)
            if (*part.at == *modifier_traits[i].name && slice_is(part, modifier_traits[i].name))
                statement->traits |= modifier_traits[i].traits;
    }
}

static int nesting_change(const struct lexer *lexer)
{
    if (lexer->token.size != 1)
        return 0;
    return strchr("({[", lexer->token.at[0]) ? 1 : strchr(")}]", lexer->token.at[0]) ? -1 : 0;
}

/* Reads up to and past the semicolon. */
static bool read_operands(struct lexer *lexer, struct ptx_statement *statement)
{
    size_t index = 0;
    for (ptrdiff_t depth = 0; !at_char(lexer, ';'); advance(lexer)) {
        depth += nesting_change(lexer);
        if (!lexer->token.size || depth < 0)
            return false;
        if (!depth && at_char(lexer, ',')) {
            index++;
        } else if (index < PTX_OPERANDS_KEPT) {
            struct slice *operand = &statement->operands[index];
            *operand = slice_between(operand->at ? operand->at : lexer->token.at, lexer->next);
        }
    }
    statement->whole = slice_between(statement->whole.at, lexer->next);
    advance(lexer);
    return true;
}

static bool read_statement(struct lexer *lexer, struct ptx_function *function)
{
    struct ptx_statement statement = {.whole = lexer->token};
    if (at_char(lexer, '@')) {
        advance(lexer);
        const char *start = lexer->token.at;
        if (at_char(lexer, '!'))
            advance(lexer);
        statement.guard = slice_between(start, lexer->next);
        advance(lexer);
    }
    statement.opcode = lexer->token;
    if (!statement.opcode.size || !is_word_part(statement.opcode.at[0]))
        return false;
    advance(lexer);
    if (at_char(lexer, ':')) {
        statement.op = PTX_LABEL;
        advance(lexer);
    } else if (read_operands(lexer, &statement)) {
        classify(&statement);
    } else {
        return false;
    }
    if (statement.opcode.at[0] != '.')
        LIST_PUSH(&function->statements, statement);
    return true;
}

/* From the opening brace to past the closing one. */
static bool read_body(struct lexer *lexer, struct ptx_function *function)
{
    size_t depth = 0;
    do {
        if (lexer->mark.size)
            LIST_PUSH(&function->statements, (struct ptx_statement){.op = PTX_MARK,
                                                                    .whole = lexer->mark,
                                                                    .opcode = lexer->mark});
        lexer->mark = (struct slice){0};
        if (at_char(lexer, '{') || at_char(lexer, '}') || at_char(lexer, ';')) {
            depth = depth + at_char(lexer, '{') - at_char(lexer, '}');
            function->body = slice_between(slice_end(function->head).at, lexer->next);
            advance(lexer);
        } else if (slice_is(lexer->token, ".loc")) {
            read_loc(lexer, function);
        } else if (!read_statement(lexer, function)) {
            return false;
        }
    } while (depth);
    return true;
}

/* From .entry or .func to past the body, or past the semicolon of a declaration. */
static bool read_function(struct lexer *lexer, struct ptx_module *module, struct slice linkage)
{
    struct ptx_function function = {
        .linkage = linkage, .head = lexer->token, .is_kernel = slice_is(lexer->token, ".entry")};
    ptrdiff_t depth = 0;
    bool in_pragma = false;
    for (advance(lexer); depth || !at_char(lexer, '{'); advance(lexer)) {
        if (!lexer->token.size)
            return false;
        if (at_char(lexer, ';') && !in_pragma) {
            advance(lexer);
            return true;
        }
        in_pragma = slice_is(lexer->token, ".pragma") || (in_pragma && !at_char(lexer, ';'));
        function.has_parameters |= function.name.size && depth && slice_is(lexer->token, ".param");
        if (!depth && !function.name.size && is_word_part(lexer->token.at[0]) &&
            lexer->token.at[0] != '.')
            function.name = lexer->token;
        depth += nesting_change(lexer);
    }
    function.head = slice_between(function.head.at, lexer->token.at);
    lexer->mark = (struct slice){0};
    if (!function.name.size || !read_body(lexer, &function))
        return false;
    LIST_PUSH(&module->functions, function);
    return true;
}

bool ptx_parse(struct ptx_module *module, const struct text *text)
{
    *module = (struct ptx_module){0};
    struct lexer lexer = {.next = text_string(text)};
    advance(&lexer);
    if (strlen(text_string(text)) != text->size || !slice_is(lexer.token, ".version"))
        return false;

    ptrdiff_t depth = 0;
    struct slice linkage = {0};
    while (lexer.token.size) {
        const struct slice before = linkage;
        linkage =
            depth || !slice_among(lexer.token, ".visible .weak") ? (struct slice){0} : lexer.token;
        if (!depth && slice_is(lexer.token, ".target")) {
            if (module->target.size)
                return false;
            advance(&lexer);
            module->target = lexer.token;
        } else if (!depth && slice_is(lexer.token, ".file")) {
            read_file_name(&lexer, module);
        } else if (!depth && (slice_is(lexer.token, ".entry") || slice_is(lexer.token, ".func"))) {
            if (!read_function(&lexer, module, before))
                return false;
        } else {
            depth += nesting_change(&lexer);
            advance(&lexer);
        }
    }
    return !lexer.broken && !depth && module->target.size;
}

bool ptx_is(const struct ptx_statement *statement, const char *names)
{
    return statement->op != PTX_LABEL && statement->op != PTX_MARK &&
           slice_among(part_at(statement->opcode, 0), names);
}

bool ptx_has(const struct ptx_statement *statement, const char *modifiers)
{
    for (size_t i = 0; i < statement->opcode.size; i++)
        if (statement->opcode.at[i] == '.' &&
            slice_among(part_at(statement->opcode, i + 1), modifiers))
            return true;
    return false;
}

struct slice ptx_next_word(struct slice *operand)
{
    if (!operand->size)
        return *operand;
    const char *end = slice_end(*operand).at;
    const char *start = operand->at;
    while (start < end && !is_word_part(*start) && *start != '-')
        start++;
    const char *after = start + (start < end);
    while (after < end && is_word_part(*after))
        after++;
    *operand = slice_between(after, end);
    return slice_between(start, after);
}

struct slice ptx_operand_base(struct slice operand)
{
    return ptx_next_word(&operand);
}

const char *ptx_guard_text(const struct ptx_statement *statement)
{
    return statement->guard.size ? str_format("@%s ", slice_string(statement->guard)) : "";
}

bool ptx_has_own_bounds(const struct ptx_function *function)
{
    return slice_contains(function->head, ".maxn") || slice_contains(function->head, ".reqntid");
}

/*
 * A library's namespace may be the outermost, or the one inside a wrapper that the project chose.
 * Projects have namespaces named cuda too, but libcu++ has std or a version inside its own.
 *
 * Takes:  mine::cub::DeviceScanKernel
 * Leaves: cuda::scale
 */
bool ptx_is_library_code(const struct ptx_function *function)
{
    const struct slice symbol = function->name;
    for (size_t level = 0; level < 2 && slice_starts(symbol, "_ZN"); level++) {
        const struct slice space = mangled_identifier(symbol, level);
        const struct slice inner = mangled_identifier(symbol, level + 1);
        const bool is_version = inner.size == strlen("__4") && slice_starts(inner, "__");
        if (slice_among(space, "cub thrust") ||
            (slice_is(space, "cuda") && (slice_is(inner, "std") || is_version)))
            return true;
    }
    return false;
}
