/* Decides whether a file's owner and permissions can be trusted. */
#ifndef NVCC_SAFE_TRUST_H
#define NVCC_SAFE_TRUST_H

#include "wrapper/base/windows/win32.h"

/*
 * This user, the administrators or the system own it, and it is not open for Everyone to write.
 * Other groups are let pass: a new drive gives all signed-in users that right to all its files.
 * The handle must have READ_CONTROL.
 */
bool file_is_trusted(HANDLE file);

#endif
