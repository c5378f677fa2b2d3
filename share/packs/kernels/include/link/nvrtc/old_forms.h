/* A header that gives a kernel the shuffles and votes without _sync. Options with -D cannot do
 * that, since NVRTC 12 applies them to its own declarations too. */
#ifndef NVCC_SAFE_NVRTC_OLD_FORMS_H
#define NVCC_SAFE_NVRTC_OLD_FORMS_H

#define OLD_FORMS_NAME "nvcc_safe_old_forms.h"
/* Left in the PTX wherever an old shuffle is really used. */
#define OLD_CALL_MARK "/* nvcc-safe: old-warp-call */"

enum old_form { FORM_SHUFFLES, FORM_VOTES, FORM_SHORT_VOTES, FORM_COUNT };

static const char *const form_options[FORM_COUNT] = {"-DNVCC_SAFE_SHUFFLES", "-DNVCC_SAFE_VOTES",
                                                     "-DNVCC_SAFE_SHORT_VOTES"};

/* The shuffles are templates, so that a kernel's own overloads win. */
static const char old_forms_header[] =
    "#ifdef NVCC_SAFE_SHUFFLES\n"
    "#define NVCC_SAFE_SHUFFLE(name, lane_type) \\\n"
    "    template <class T> \\\n"
    "    static __device__ __forceinline__ T (name)(T value, lane_type lane, int width = 32) \\\n"
    "    { \\\n"
    "        asm volatile(\"" OLD_CALL_MARK "\"); \\\n"
    "        return name##_sync(__activemask(), value, lane, width); \\\n"
    "    }\n"
    "NVCC_SAFE_SHUFFLE(__shfl, int)\n"
    "NVCC_SAFE_SHUFFLE(__shfl_up, unsigned)\n"
    "NVCC_SAFE_SHUFFLE(__shfl_down, unsigned)\n"
    "NVCC_SAFE_SHUFFLE(__shfl_xor, int)\n"
    "#endif\n"
    "#ifdef NVCC_SAFE_VOTES\n"
    "#define __any(...) __any_sync(__activemask(), __VA_ARGS__)\n"
    "#define __all(...) __all_sync(__activemask(), __VA_ARGS__)\n"
    "#define __ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)\n"
    "#endif\n"
    "#ifdef NVCC_SAFE_SHORT_VOTES\n"
    "#define any(...) ((bool)__any((bool)(__VA_ARGS__)))\n"
    "#define all(...) ((bool)__all((bool)(__VA_ARGS__)))\n"
    "#define ballot(...) __ballot((bool)(__VA_ARGS__))\n"
    "#endif\n";

#endif
