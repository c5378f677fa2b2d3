/* Finds the GPU targets that a build file spells. */
#ifndef NVCC_SAFE_TARGET_SPELLINGS_H
#define NVCC_SAFE_TARGET_SPELLINGS_H

#include "wrapper/project/build_file.h"

/* -gencode arch=compute_35,code=sm_35; sm_35; compute_35; and 35 or 3.5 after a name such as SMS.
 */
enum form { FORM_GENCODE, FORM_REAL, FORM_VIRTUAL, FORM_NUMBER };

struct spelling {
    enum form form;
    struct slice whole;
    struct slice name; /* all but the option */
    int number;
};

struct spellings LIST(struct spelling);

/* Those that an `if` tests go to `tested`, and those that are only printed are left out. */
struct spellings target_spellings_in(struct build_file file, struct spellings *tested);
/* The number of two or three digits that the text starts with, or 0. */
int target_number_at(const char *at);

#endif
