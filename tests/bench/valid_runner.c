/*
 * usage: valid_runner LIBRARY...
 * Lets the builds of one program of valid/ take turns, and prints each one's best time in ms.
 */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LIBRARIES = 16, ROUNDS = 3, PATIENCE_SECONDS = 15 };

struct result {
    bool right;
    float ms;
};

typedef void benchmark(struct result *result);

static const char *volatile running;

static void give_up(int signal)
{
    (void)signal;
    static const char words[] = " does not end\n";
    const char *name = running;
    _exit(write(STDERR_FILENO, name, strlen(name)) < 0 ||
                  write(STDERR_FILENO, words, sizeof words - 1) < 0
              ? 2
              : 1);
}

int main(int argc, char **argv)
{
    benchmark *programs[MOST_LIBRARIES] = {0};
    float best[MOST_LIBRARIES] = {0};
    const int count = argc - 1 < MOST_LIBRARIES ? argc - 1 : MOST_LIBRARIES;
    for (int i = 0; i < count; i++) {
        void *library = dlopen(argv[i + 1], RTLD_NOW | RTLD_LOCAL);
        if (!library || !(*(void **)&programs[i] = dlsym(library, "run_benchmark"))) {
            (void)fprintf(stderr, "%s\n", dlerror());
            return 2;
        }
    }
    (void)sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    for (int turn = 0; turn < ROUNDS * count; turn++) {
        const int i = turn % count;
        struct result result = {0};
        running = argv[i + 1];
        alarm(PATIENCE_SECONDS);
        programs[i](&result);
        if (!result.right) {
            (void)fprintf(stderr, "%s is wrong\n", argv[i + 1]);
            return 1;
        }
        if (turn < count || result.ms < best[i])
            best[i] = result.ms;
    }
    for (int i = 0; i < count; i++)
        printf("%.4f%c", (double)best[i], i + 1 < count ? ' ' : '\n');
    return 0;
}
