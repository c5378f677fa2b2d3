/* clang includes this in every CUDA unit, and a toolkit without cuRAND lacks it. */
