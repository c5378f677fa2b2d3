#include "wrapper/survey/gpu_driver.h"

#include "wrapper/base/system.h"
#include "wrapper/survey/driver_calls.h"

enum { NAME_SIZE = 96 };

static void list_gpus(struct library *nvml, struct gpu_survey *survey)
{
    LIBRARY_IMPORT(get_count, nvml, nvmlDeviceGetCount_v2);
    LIBRARY_IMPORT(get_device, nvml, nvmlDeviceGetHandleByIndex_v2);
    LIBRARY_IMPORT(get_capability, nvml, nvmlDeviceGetCudaComputeCapability);
    LIBRARY_IMPORT(get_name, nvml, nvmlDeviceGetName);
    unsigned count = 0;
    if (!get_count || !get_device || !get_capability)
        return;
    const bool counted = get_count(&count) == 0;
    for (unsigned index = 0; index < count; index++) {
        struct nvmlDevice_st *device = NULL;
        int major = 0;
        int minor = 0;
        char name[NAME_SIZE + 1] = "";
        if (get_device(index, &device) != 0 || get_capability(device, &major, &minor) != 0)
            continue;
        const bool named = get_name && get_name(device, name, NAME_SIZE) == 0;
        LIST_PUSH(&survey->gpus, (struct gpu){major * 10 + minor, named ? str_copy(name) : "GPU"});
    }
    survey->in_doubt = !counted || survey->gpus.count < count;
}

static struct gpu_survey ask_nvml(void)
{
    struct gpu_survey survey = {0};
    struct library *nvml = library_open(platform.nvml_library);
    LIBRARY_IMPORT(start, nvml, nvmlInit_v2);
    const unsigned status = start ? start() : NVML_NO_DRIVER;
    if (status != 0)
        return (struct gpu_survey){.in_doubt = status != NVML_NO_DRIVER};
    list_gpus(nvml, &survey);

    LIBRARY_IMPORT(get_driver, nvml, nvmlSystemGetDriverVersion);
    char driver[NAME_SIZE + 1] = "";
    if (get_driver && get_driver(driver, NAME_SIZE) == 0)
        survey.driver = str_copy(driver);
    LIBRARY_IMPORT(get_cuda, nvml, nvmlSystemGetCudaDriverVersion);
    int cuda = 0;
    if (get_cuda && get_cuda(&cuda) == 0)
        survey.driver_cuda = (struct version){cuda / 1000, cuda % 1000 / 10};
    return survey;
}

static void list_cuda_devices(struct library *cuda, struct gpu_survey *survey)
{
    LIBRARY_IMPORT(get_count, cuda, cuDeviceGetCount);
    LIBRARY_IMPORT(get_device, cuda, cuDeviceGet);
    LIBRARY_IMPORT(get, cuda, cuDeviceGetAttribute);
    LIBRARY_IMPORT(get_name, cuda, cuDeviceGetName);
    int count = 0;
    if (!get_count || !get_device || !get)
        return;
    const bool counted = get_count(&count) == 0;
    for (int ordinal = 0; ordinal < count; ordinal++) {
        int device = 0;
        int major = 0;
        int minor = 0;
        char name[NAME_SIZE + 1] = "";
        if (get_device(&device, ordinal) != 0 || get(&major, CAPABILITY_MAJOR, device) != 0 ||
            get(&minor, CAPABILITY_MINOR, device) != 0)
            continue;
        const bool named = get_name && get_name(name, NAME_SIZE, device) == 0;
        LIST_PUSH(&survey->gpus, (struct gpu){major * 10 + minor, named ? str_copy(name) : "GPU"});
    }
    survey->in_doubt = !counted || survey->gpus.count < (size_t)count;
}

/* Several times slower to start than NVML, but all that a Jetson may have. */
static void ask_cuda(struct gpu_survey *survey)
{
    /* NVML lists every GPU, and the answer is remembered for other environments. */
    system_set_env("CUDA_VISIBLE_DEVICES", NULL);
    struct library *cuda = library_open(platform.windows ? "nvcuda.dll" : "libcuda.so.1");
    LIBRARY_IMPORT(start, cuda, cuInit);
    const unsigned status = start ? start(0) : CUDA_NO_DEVICE;
    survey->in_doubt |= status != CUDA_NO_DEVICE && status != CUDA_STUB_LIBRARY;
    if (status != 0)
        return;
    list_cuda_devices(cuda, survey);
    LIBRARY_IMPORT(get_version, cuda, cuDriverGetVersion);
    int version = 0;
    if (!survey->driver && get_version && get_version(&version) == 0) {
        survey->driver = "libcuda";
        survey->driver_cuda = (struct version){version / 1000, version % 1000 / 10};
    }
}

struct gpu_survey gpu_survey_take(void)
{
    struct gpu_survey survey = ask_nvml();
    if (!survey.gpus.count)
        ask_cuda(&survey);
    return survey;
}

const char *gpu_survey_print(const struct gpu_survey *survey)
{
    struct text text = {0};
    if (survey->driver)
        text_format(&text, "driver %s %s\n", version_name(survey->driver_cuda), survey->driver);
    if (survey->in_doubt)
        text_add(&text, "in doubt\n");
    LIST_EACH (const struct gpu, gpu, &survey->gpus)
        text_format(&text, "gpu %d %s\n", gpu->arch, gpu->name);
    return text_string(&text);
}

struct gpu_survey gpu_survey_parse(const char *printed)
{
    struct gpu_survey survey = {0};
    const struct words lines = words_split(printed, "\r\n");
    WORDS_EACH (line, &lines) {
        const struct words fields = words_split(*line, " ");
        survey.in_doubt |= str_equal(*line, "in doubt");
        if (fields.count < 3)
            continue;
        const struct words rest = words_from(&fields, 2);
        struct gpu gpu = {.name = words_join(&rest, " ")};
        if (str_equal(fields.at[0], "driver") && version_parse(fields.at[1], &survey.driver_cuda))
            survey.driver = fields.at[2];
        else if (str_equal(fields.at[0], "gpu") && gpu_parse(fields.at[1], &gpu.arch))
            LIST_PUSH(&survey.gpus, gpu);
    }
    return survey;
}

struct gpus gpu_survey_archs(const struct gpu_survey *survey)
{
    struct gpus archs = {0};
    LIST_EACH (const struct gpu, gpu, &survey->gpus)
        gpus_add(&archs, gpu->arch);
    return archs;
}
