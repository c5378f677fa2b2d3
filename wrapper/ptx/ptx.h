/* PTX, read as far as its functions, labels and instructions, in time linear in its size. */
#ifndef NVCC_SAFE_PTX_H
#define NVCC_SAFE_PTX_H

#include "wrapper/syntax/slice.h"

/* The instructions that some edit tells apart. */
enum ptx_op {
    PTX_OTHER,
    PTX_LABEL,
    PTX_MARK, /* a comment that starts with PTX_MARK_PREFIX; `opcode` is the word after that */
    PTX_LD,
    PTX_ST,
    PTX_ATOM, /* atom and red */
    PTX_SUST,
    PTX_FENCE,   /* membar and fence */
    PTX_BARRIER, /* bar, barrier and mbarrier */
    PTX_SHUFFLE, /* shfl, vote, match and redux */
    PTX_CALL,
    PTX_BRANCH, /* bra and brx */
    PTX_END,    /* ret, exit and trap */
    PTX_MOV,
    PTX_CVT,
    PTX_CVTA,
    PTX_ADD,
    PTX_SUB,
    PTX_NEG,
    PTX_MUL,
    PTX_MAD,
    PTX_SHL,
    PTX_SHR,
    PTX_AND,
    PTX_OR,
    PTX_XOR,
    PTX_NOT,
    PTX_SETP,
    PTX_SELP,
};

/* Modifiers of an opcode, as bits. */
enum ptx_trait {
    PTX_GLOBAL = 1 << 0,
    PTX_SHARED = 1 << 1,
    PTX_PRIVATE = 1 << 2, /* local, const or param */
    PTX_PARAM = 1 << 3,
    PTX_VOLATILE = 1 << 4,
    PTX_ORDERED = 1 << 5, /* relaxed, acquire, release or acq_rel */
    PTX_SYNC = 1 << 6,
    PTX_VECTOR = 1 << 7,
    PTX_FLOAT = 1 << 8,
    PTX_WIDE = 1 << 9,      /* a 64-bit integer */
    PTX_UNCACHED = 1 << 10, /* cg or cv */
};

#define PTX_MARK_PREFIX "/* nvcc-safe: "

enum { PTX_OPERANDS_KEPT = 4 };

struct ptx_statement {
    enum ptx_op op;
    unsigned traits;
    struct slice whole;  /* from the guard to the semicolon */
    struct slice guard;  /* "%p1" or "!%p1", or empty */
    struct slice opcode; /* with its modifiers: "st.volatile.global.u32"; a label's name */
    struct slice operands[PTX_OPERANDS_KEPT];
};

/* The source line of the statements from `first` on. The callers of inlined code come before it. */
struct ptx_location {
    size_t first;
    uint64_t file;
    unsigned line;
};

struct ptx_function {
    struct slice name;
    struct slice linkage; /* .visible or .weak, or empty */
    struct slice head;    /* from .entry or .func up to the body's brace */
    struct slice body;    /* with its braces */
    bool is_kernel;
    bool has_parameters;
    struct LIST(struct ptx_statement) statements;
    struct LIST(struct ptx_location) locations; /* only with -lineinfo or -G */
};

struct ptx_file {
    uint64_t number;
    struct slice path;
};

struct ptx_module {
    struct slice target;                        /* the "sm_75" of the .target line */
    struct LIST(struct ptx_function) functions; /* those with a body */
    struct LIST(struct ptx_file) files;
};

/* Fails on anything that is not understood. The module points into the text. */
bool ptx_parse(struct ptx_module *module, const struct text *text);

/* Whether the opcode's first part is one of the space-separated names. */
bool ptx_is(const struct ptx_statement *statement, const char *names);
/* Whether one of its other parts is. "shared" also finds "shared::cta". */
bool ptx_has(const struct ptx_statement *statement, const char *modifiers);
/* Takes the next register, symbol or number off the front of an operand. Empty after the last. */
struct slice ptx_next_word(struct slice *operand);
/* The first of those. */
struct slice ptx_operand_base(struct slice operand);
/* "@%p1 ", or "". */
const char *ptx_guard_text(const struct ptx_statement *statement);

/* Whether __launch_bounds__ or the like limits its registers. */
bool ptx_has_own_bounds(const struct ptx_function *function);

/* Thrust, CUB and libcu++, which use volatile rightly, with flag and data in one word. */
bool ptx_is_library_code(const struct ptx_function *function);

#endif
