/* The makefiles, CMake files and scripts that may spell a call's flags. */
#ifndef NVCC_SAFE_BUILD_FILES_H
#define NVCC_SAFE_BUILD_FILES_H

#include "wrapper/port/task.h"
#include "wrapper/project/build_file.h"

struct build_file as_build_file(const struct document *document);
/*
 * Gives each call those that may be edited, in its folder, its sources' folders and the folders
 * above them, the nearest first; then those that they include.
 */
void build_files_find(struct project *project, struct builts *builts);
/* For an edit that is left to a person: the nearest line that has the text, or a file's first. */
void build_files_list(const struct task *task, const char *text, const char *words);

#endif
