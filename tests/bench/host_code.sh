#!/usr/bin/env bash
# What the options for old host code cost valid code, beside the same compile without them.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"

options=(
    ''
    '-fno-delete-null-pointer-checks -fno-lifetime-dse -fno-aggressive-loop-optimizations'
    -fno-strict-aliasing
    -fno-strict-overflow
)
for level in -O2 -O3; do
    for i in "${!options[@]}"; do
        # shellcheck disable=SC2086 # several options
        g++ $level -falign-loops=64 ${options[i]} "$ROOT/tests/bench/host_code.cpp" -o "program$i"
        : >"times$i"
    done
    for _ in 1 2 3 4 5; do
        for i in "${!options[@]}"; do "./program$i" >>"times$i"; done
    done
    for ((i = 1; i < ${#options[@]}; i++)); do
        echo "$level ${options[i]}"
        awk '!((FILENAME, $1) in least) || $2 < least[FILENAME, $1] { least[FILENAME, $1] = $2 }
            !seen[$1]++ { kinds[++count] = $1 }
            END {
                for (k = 1; k <= count; k++)
                    printf "  %s %.2f", kinds[k], least[ARGV[2], kinds[k]] / least[ARGV[1], kinds[k]]
                print ""
            }' times0 "times$i"
    done
done
