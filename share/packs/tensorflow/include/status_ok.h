/*
 * Gives Status its static member OK() back. Status is Abseil's class now, so the member is declared
 * by way of a macro, behind one of the class's functions. The macro removes itself at its first
 * use.
 */
#ifndef NVCC_SAFE_STATUS_OK_H
#define NVCC_SAFE_STATUS_OK_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#ifdef __cplusplus
#include <absl/status/internal/status_internal.h>

#pragma push_macro("ErasePayload")
// clang-format off
#define ErasePayload(parameter) \
    ErasePayload(parameter); \
    static Status OK() { return Status(); } \
    _Pragma("pop_macro(\"ErasePayload\")") \
    static void nvcc_safe_unused()
// clang-format on
#include <absl/status/status.h>
#endif

#endif
