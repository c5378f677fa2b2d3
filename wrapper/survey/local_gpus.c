#include "wrapper/survey/local_gpus.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/system.h"
#include "wrapper/survey/build.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SURVEY_TIMEOUT_MS = 10000, ABSENCE_REMEMBERED_SECONDS = 300 };

int local_gpus_answer(void)
{
    const struct gpu_survey survey = gpu_survey_take();
    return fputs(gpu_survey_print(&survey), stdout) < 0;
}

static const char *machine_state(void)
{
    /* With no device in sight there may still be a driver that has not made its nodes yet. */
    const char *fingerprint = system_gpu_fingerprint();
    const char *search_path = system_env("LD_LIBRARY_PATH");
    return str_format("%s %s %s", system_host_name(),
                      fingerprint ? fingerprint : str_trim(system_boot()),
                      search_path ? search_path : "");
}

static bool is_recent(const char *seconds)
{
    const int64_t now = system_time_us() / 1000000;
    int64_t then = 0;
    return seconds && str_to_number(seconds, &then) && then <= now &&
           now - then < ABSENCE_REMEMBERED_SECONDS;
}

struct gpu_survey local_gpus(struct cache *cache)
{
    const char *key = str_format("gpus %s", machine_state());
    const char *remembered = cache_recall(cache, key);
    if (remembered)
        return gpu_survey_parse(remembered);
    /* A driver that hangs would cost every unit its time limit, so one build asks it only once. */
    const char *absence_key = str_format("no %s", key);
    const char *hang_key =
        build_identity() ? str_format("hung %s %s", build_identity(), key) : NULL;
    if (!system_self() || is_recent(cache_recall(cache, absence_key)) ||
        (hang_key && is_recent(cache_recall(cache, hang_key))))
        return (struct gpu_survey){0};

    const struct process process = {.argv = WORDS(system_self(), LOCAL_GPUS_ARGUMENT),
                                    .timeout_ms = SURVEY_TIMEOUT_MS};
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    const char *now = str_format("%" PRId64, system_time_us() / 1000000);
    if (!process_succeeded(&end)) {
        if (end.ending == ENDED_STOPPED && hang_key && !process_interrupted())
            cache_remember(cache, hang_key, now);
        return (struct gpu_survey){0};
    }
    const struct gpu_survey survey = gpu_survey_parse(output_head(&output, STREAM_OUT));
    if (!survey.in_doubt && survey.gpus.count)
        cache_remember(cache, key, gpu_survey_print(&survey));
    else if (!survey.in_doubt)
        cache_remember(cache, absence_key, now);
    return survey;
}

/* The toolkit's own program prints them as 86,90, and fails if there is none. */
static const char *ask_for_native(const char *program)
{
    const struct process process = {.argv = WORDS(program), .timeout_ms = SURVEY_TIMEOUT_MS};
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    if (process_succeeded(&end))
        return str_trim(output_head(&output, STREAM_OUT));
    return helper_met_trouble(&end, &output) ? NULL : "";
}

bool native_gpus(struct gpus *gpus, const struct toolkit *toolkit, struct cache *cache)
{
    const char *program = toolkit->root ? str_format("%s/bin/__nvcc_device_query%s", toolkit->root,
                                                     platform.program_suffix)
                                        : NULL;
    if (!program || !file_is_program(program))
        return false;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    const char *order = system_env("CUDA_DEVICE_ORDER");
    const char *key = str_format("native %s %s %s %s", file_stamp(program), machine_state(),
                                 visible ? visible : "all", order ? order : "");
    const char *remembered = cache_recall(cache, key);
    const char *answer = remembered ? remembered : ask_for_native(program);
    if (!answer)
        return false;
    const struct words names = words_split(answer, ", \r\n");
    *gpus = (struct gpus){0};
    WORDS_EACH (name, &names) {
        int gpu = 0;
        if (gpu_parse(*name, &gpu))
            gpus_add(gpus, gpu);
    }
    if (!remembered && gpus->count)
        cache_remember(cache, key, answer);
    return true;
}

bool gpus_may_be_hidden(void)
{
    /* Set and empty, it hides them all. */
    return getenv("CUDA_VISIBLE_DEVICES") != NULL;
}
