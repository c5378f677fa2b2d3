/* One rule: named conditions with actions and a reason. docs/rules.md gives the file format. */
#ifndef NVCC_SAFE_RULE_H
#define NVCC_SAFE_RULE_H

#include "rules/conditions.h"
#include "rules/porting.h"
#include "rules/run_terms.h"
#include "rules/subject.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/edit/signs.h"

enum action_kind {
    ACTION_BUILTIN, /* our own code looks the rule up by name */
    /* On what `argument`, `flag` or `input` matched: */
    ACTION_DROP,
    ACTION_REPLACE,
    ACTION_FORWARD,
    /* On the command: */
    ACTION_ADD,
    ACTION_ADD_HOST,
    ACTION_INCLUDE,
    ACTION_KEEP,
    ACTION_WARN,
    ACTION_REFUSE,
    ACTION_SET, /* on the environment of `run` */
    /* Verdicts on a failure: */
    ACTION_DISK,
    ACTION_LOCKED,
    ACTION_MEMORY,
    ACTION_SIGNAL,
    ACTION_CRASH,
    ACTION_KIND_COUNT,
};

struct action {
    enum action_kind kind;
    struct words operands;
};

/* Shipped rules are checked by our tests, and parsed only when a call needs them. */
enum rule_origin { RULES_SHIPPED, RULES_USERS };

struct rule_file {
    const char *path;
    enum rule_origin origin;
    const char *pack;                /* its folder, as a compiler can be given it */
    const struct conditions *shared; /* the pack's, or NULL */
};

/* Flags that a library makes its users name, and that therefore say less about their age. */
enum imposition { IMPOSES_CXX17, IMPOSES_STANDARD, IMPOSES_TARGETS };

struct rule {
    const char *name;
    const char *reason;
    const char *fix; /* the permanent edit that makes the rule needless, or NULL */
    struct ini_place place;
    enum rule_origin origin;
    const char *pack;         /* the folder of its file */
    const char *builtin_pack; /* the same, but it stays when a later rule takes this one's place */
    bool skipped;
    bool tentative;    /* withdrawn if the call fails anyway */
    bool dates;        /* an error that calls for it shows that the unit is old */
    bool toolkit_only; /* every line that calls for it must be about one of the toolkit's files */
    enum_set imposes;  /* enum imposition */

    struct version last_toolkit; /* no later one has what it refuses; zero if that is unknown */

    struct conditions conditions;
    const struct conditions *shared; /* its pack's, or NULL */
    enum_set stages;                 /* enum stage_kind */
    struct LIST(int) statuses;

    struct patterns diagnostics; /* lines of a failed attempt */
    struct patterns warnings;    /* lines of any attempt */
    struct patterns nearby;      /* if any, the source at such a line's place must match as well */
    struct patterns details;     /* if any, that line or an indented one under it must match too */
    struct patterns subjects[SUBJECT_KIND_COUNT]; /* what a line says is missing */
    struct patterns functions; /* undeclared names, which the code must call wherever it has them */
    struct patterns sources;   /* the unit's own code, before it is compiled */
    struct signs signs;        /* tokens that show which errors an attempt would have */
    struct words marks; /* files that mark the folder which relative -I paths were meant from */
    struct patterns unresolved; /* symbols that a shared library would lack when it is opened */
    struct words loaded;        /* libraries that will have been opened before it */
    struct run_terms run;
    struct patterns exceptions; /* arguments or flags with which the rule does nothing */
    struct patterns arguments;
    struct patterns flags;
    struct patterns inputs;

    struct LIST(struct action) actions;
    struct port_steps porting;
};

#define EVIDENCE_KEYS                                                                              \
    "diagnostic warning undeclared removed called header library source strayed unresolved"

/* From a section and its `count` values. Returns the whole message for a mistake, or NULL. */
const char *rule_parse(struct rule *rule, const struct rule_file *file,
                       const struct ini_entry *section, size_t count);

/* The path of a header that a builtin needs, in include/ of the pack that ships the rule. */
const char *rule_header(const struct rule *rule, const char *name);

/* Appends its patterns, of every key. */
void rule_add_patterns(const struct rule *rule, struct patterns *all);
/* It acts only once the compiler's output has matched it. */
bool rule_needs_evidence(const struct rule *rule);
bool rule_does(const struct rule *rule, enum action_kind kind);
/* It judges failures, and changes no command. */
bool rule_is_verdict(const struct rule *rule);
/* The numbers of the groups of a diagnostic that its actions use. */
enum_set rule_groups(const struct rule *rule);

/* Not skipped, and its conditions and its pack's hold. */
bool rule_applies(const struct rule *rule, const struct circumstances *circumstances);
/* The same, whatever the unit's age. */
bool rule_fits(const struct rule *rule, const struct circumstances *circumstances);

const char *action_name(enum action_kind kind);

#endif
