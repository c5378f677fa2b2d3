# shellcheck shell=bash
# Under `run`, a project's tree is searched for CUDA code only when a call depends on the answer.

# listings COMMAND...: how often a process under it opens the folder data/ to list it.
listings() {
    cc -shared -fPIC -x c -o "$WORK/watch.so" - -ldl <<END
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
void *opendir(const char *path)
{
    FILE *log = strstr(path, "/data") ? fopen("$WORK/listed", "a") : NULL;
    if (log)
        fputs("\n", log), fclose(log);
    return ((void *(*)(const char *))dlsym(RTLD_NEXT, "opendir"))(path);
}
END
    : >"$WORK/listed"
    LD_PRELOAD=$WORK/watch.so run nvcc-safe run -- "$@"
    wc -l <"$WORK/listed"
}

test_only_a_call_that_may_need_a_repair_lists_the_tree() {
    mkdir .git data
    touch Makefile
    echo 'int main(void) { int idle; return 0; }' >good.c
    echo 'float most = FLT_MAX;' >old.c
    expect_equal "$(listings gcc -Wall -O2 -c good.c)" 0
    expect_equal "$(listings gcc -Wall good.c -lm)" 0
    [[ -e good.o && -x a.out ]]
    expect_equal "$(listings gcc -c old.c)" 1
    [[ ! -e old.o ]]
    echo 'int sign(int n) { if (n > 0) return 1; if (n <= 0) return 0; }' >warns.cpp
    expect_equal "$(listings nvcc -c warns.cpp)" 0
    touch data/k.cu
    expect_equal "$(listings gcc -Wall -O2 -c good.c)" 0
    ok nvcc-safe run -- gcc -c old.c
    expect_rule header-float
}
