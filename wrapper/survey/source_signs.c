#include "wrapper/survey/source_signs.h"

#include "wrapper/base/file.h"
#include "wrapper/syntax/conditionals.h"

enum era { ERA_CXX11, ERA_VOLTA, ERA_RECENT };

static const struct era_sign {
    enum era era;
    const char *start; /* of every name, which spares most tokens the list */
    const char *names;
} names[] = {
    {ERA_CXX11, "const", "constexpr"},
    {ERA_CXX11, "n", "nullptr noexcept"},
    {ERA_CXX11, "auto", "auto"},
    {ERA_CXX11, "decl", "decltype"},
    {ERA_CXX11, "static_", "static_assert"},
    {ERA_VOLTA, "coop", "cooperative_groups"},
    {ERA_VOLTA, "__",
     "__syncwarp __activemask __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync "
     "__ballot_sync __any_sync __all_sync __match_any_sync __match_all_sync"},
    {ERA_RECENT, "__",
     "__reduce_add_sync __reduce_min_sync __reduce_max_sync __nv_bfloat16 __nv_fp8_e4m3 "
     "__grid_constant__ __cluster_dims__"},
    {ERA_RECENT, "cuda", "cudaMallocAsync cudaFreeAsync cudaLaunchKernelEx cudaMemLocation"},
    {ERA_RECENT, "const", "consteval constinit"},
};

static const struct era_sign headers[] = {
    {ERA_CXX11, "<", "<array> <chrono> <cstdint> <thread> <tuple> <type_traits> <unordered_map>"},
    {ERA_RECENT, "<",
     "<any> <bit> <concepts> <filesystem> <format> <optional> <ranges> <span> <string_view> "
     "<variant> <cuda_bf16.h> <cuda_fp8.h> <cuda/barrier> <cuda/pipeline>"},
};

static void note(struct source_signs *signs, enum era era, struct slice what)
{
    const char **const fields[] = {[ERA_CXX11] = &signs->cxx11,

                                   [ERA_VOLTA] = &signs->volta,
                                   [ERA_RECENT] = &signs->recent};
    if (!*fields[era])
        *fields[era] = slice_string(what);
}

static void look_up(struct source_signs *signs, const struct era_sign *table, size_t count,
                    struct slice word)
{
    for (const struct era_sign *sign = table; sign < table + count; sign++)
        if (*word.at == *sign->start && slice_starts(word, sign->start) &&
            slice_among(word, sign->names))
            note(signs, sign->era, word);
}

/* A file with more names than the limit has them from its own classes. */
static void note_namespace(struct source_signs *signs, struct slice name)
{
    enum { LIMIT = 64 };
    WORDS_EACH (known, &signs->namespaces)
        if (slice_is(name, *known))
            return;
    if (signs->namespaces.count < LIMIT)
        words_add(&signs->namespaces, slice_string(name));
}

/*
 * Takes:  __syncwarp();
 * Leaves: __syncwarp(); under #if CUDA_VERSION >= 9000
 */
void source_signs_add(struct source_signs *signs, const struct text *source)
{
    struct lexer lexer = lexer_of(source);
    struct conditionals conditionals = {0};
    bool after_if = false;
    struct token before = {0};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const enum directive_kind kind = conditionals_follow(&conditionals, &token);
        if (conditionals.open.count)
            continue;
        if (kind == DIRECTIVE_INCLUDE && directive_header(&token).size)
            look_up(signs, headers, COUNT_OF(headers), directive_header(&token));
        else if (token.kind == TOKEN_NAME)
            look_up(signs, names, COUNT_OF(names), token.text);
        if (after_if && token_is(&token, "constexpr"))
            note(signs, ERA_RECENT, slice_of("if constexpr"));
        if (before.kind == TOKEN_NAME && token_is(&token, "::"))
            note_namespace(signs, before.text);
        else if (token.kind == TOKEN_NAME && token_is(&before, "namespace"))
            note_namespace(signs, token.text);
        before = token;
        after_if = token.text.size == 2 && token_is(&token, "if");
    }
}

struct source_signs source_signs_read(const struct unit *unit)
{
    /* What is larger was written by a program. */
    enum { SIZE_LIMIT = 1 << 20 };
    struct source_signs signs = {0};
    struct text source = {0};
    WORDS_EACH (path, &unit->sources) {
        const struct file_info info = file_info(*path);
        text_clear(&source);
        if (info.kind == FILE_REGULAR && info.size <= SIZE_LIMIT &&
            input_kind_of(*path) != INPUT_PTX && file_read(*path, SIZE_LIMIT, &source))
            source_signs_add(&signs, &source);
    }
    return signs;
}
