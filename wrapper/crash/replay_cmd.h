/* replay.cmd, which on Windows takes the place of replay.sh. */
#ifndef NVCC_SAFE_REPLAY_CMD_H
#define NVCC_SAFE_REPLAY_CMD_H

#include "wrapper/crash/contents.h"

/* Adds the script, and the options files that keep its command within cmd.exe's limit. */
void batch_add_replay(struct bundle_files *files, const struct reproducer *reproducer);

#endif
