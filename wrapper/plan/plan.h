/*
 * Decides what to run. Planning is pure: it starts no process, it learns of files only what the
 * input's inquiry tells, and the same input gives the same plan.
 */
#ifndef NVCC_SAFE_PLAN_H
#define NVCC_SAFE_PLAN_H

#include "cache/record.h"
#include "rules/match.h"
#include "wrapper/config/settings.h"
#include "wrapper/cuda/gencode.h"
#include "wrapper/edit/facts.h"
#include "wrapper/plan/hidden_flags.h"
#include "wrapper/project/cuda_project.h"

/* One unit of relocatable device code that a link takes in. */
struct link_unit {
    const char *name;
    struct codes codes;
};

struct link_units LIST(struct link_unit);

/* A GPU that the code turned out not to compile for. */
struct lost_gpu {
    int gpu;
    const char *why;
};

/* What earlier attempts of this call have shown. */
struct evidence {
    struct firings firings;
    struct LIST(struct lost_gpu) lost_gpus;
    enum_set foreseen_rounds; /* in which the source was read for the rules that it calls for */
    bool additions_failed;    /* add no target at all */
    struct gpus
        newer_code; /* the architectures from which on the unit has code that older ones lack */
    bool needs_lock_step; /* a stage has found so, and was not ready for it */
};

/* What the unit's source files show of their age. Each string is a name that they use, or NULL. */
struct source_signs {
    const char *cxx11;
    const char *volta;
    const char *recent;      /* from CUDA 11 or C++17 on */
    struct words namespaces; /* all that they name, among which may be a library's */
};

/* A folder or a file of another toolkit than the one that compiles. */
struct other_path {
    const char *option; /* that names it, or NULL for an input */
    const char *path;
    struct words own; /* what this toolkit has for it */
};

struct toolkit_paths {
    struct LIST(struct other_path) others;
    struct version version; /* of the other toolkit */
    const char *run_path;   /* a folder of this toolkit that the program will need, or NULL */
};

struct plan_input {
    const struct command *command;
    enum driver driver;
    const char *missing_nvcc; /* the one that the build named, if it does not exist */
    struct unit_surroundings surroundings;
    const struct toolkit *toolkit;
    const struct arch_table *table;
    const struct rules *rules;
    const struct settings *settings;
    struct gpus local_gpus;
    const struct gpus *native_gpus; /* what -arch=native means to nvcc; NULL for the local GPUs */
    struct link_units link_units;
    /* Signs of age that are looked for only once there is evidence: */
    bool age_was_sought;
    const char *old_object; /* an input with Pascal's warp scheduling, or NULL */
    struct project_signs project;
    bool project_always_counts; /* as for a host compiler's call, which cannot name a target */
    struct toolkit_paths toolkit_paths;
    struct host_sources host_sources;
    struct words early_macros; /* see survey/early_macros.h; looked for once there is evidence */
    struct inquiry *inquiry;   /* for the conditions of rules; it may be NULL */
    bool under_run;
    struct source_signs source_signs;
    bool only_launcher; /* we stand in front of the compiler, and see only what is launched */
    const char *library_folder; /* the toolkit's, or NULL */
    const char *cache_in_front; /* the name of the cache that called us, or NULL */
    const char *moved_cache;    /* the name of one that was taken from in front of nvcc */
    const char *source_needs;   /* a rule that acts inside stages; looked into only for sccache */
    enum retargeting retargeting;
    int spare_threads;      /* 0 unless `threads` is auto */
    const char *job_server; /* make's, or NULL */
    struct evidence evidence;
};

enum launcher { LAUNCHER_NONE, LAUNCHER_CCACHE, LAUNCHER_SCCACHE };

/* A target that the project did not ask for. */
struct addition {
    int gpu; /* the wanted GPU that it is for, or 0 */
    struct target target;
    bool fresh; /* from a virtual architecture that the command did not have */
};

struct plan {
    struct command command;
    struct words environment; /* NAME=value, for the variables that were edited */
    struct unit unit;
    struct gpus wanted;
    struct changes changes;
    struct changes warnings;
    struct flag_changes flags; /* what the actions of rules did, uncut */
    struct changes refusals;   /* rules that recognised an error and have only advice */
    struct changes withheld;   /* repairs that an error called for, but that are for older code */
    struct LIST(struct addition) additions;
    bool misses_wanted_gpu;
    struct words stage_edits; /* the rules that act inside stages, by name */
    struct unit_facts facts;
    bool retargets;              /* whatever the code turns out to be */
    const char *lost_to_sccache; /* what the unit needs, and the sccache in front would drop */
    enum launcher launcher;
    int threads; /* 0 leaves it to the command */
    int slots;   /* how many of their stages the shims let run at once; 0 for all */
};

struct plan plan_make(const struct plan_input *input);

/* Whether both would run the same thing. */
bool plan_equal(const struct plan *a, const struct plan *b);

struct named_targets plan_named_targets(const struct command *command,
                                        const struct plan_input *input);

struct circumstances plan_circumstances(const struct plan *plan, const struct plan_input *input);

/* For the steps of planning. A rule has one entry in the list, which gathers its details. */
void changes_add(struct changes *changes, const struct rule *rule, const char *detail);
/* The same for a detail that is about a place, if that has a path. */
void changes_add_at(struct changes *changes, const struct rule *rule, struct source_place place,
                    const char *detail);

#endif
