#include "wrapper/survey/gpu_driver.h"

#include "wrapper/base/system.h"

/* Every NVML function returns 0 on success. */
struct nvml_device;
typedef int (*nvml_plain)(void);
typedef int (*nvml_get_count)(unsigned *count);
typedef int (*nvml_get_device)(unsigned index, struct nvml_device **device);
typedef int (*nvml_get_capability)(struct nvml_device *device, int *major, int *minor);
typedef int (*nvml_get_name)(struct nvml_device *device, char *name, unsigned size);
typedef int (*nvml_get_driver)(char *version, unsigned size);
typedef int (*nvml_get_cuda)(int *version);

enum { NAME_SIZE = 96 };
/* These errors say that there is no GPU. Any other may pass. */
enum { NVML_NO_DRIVER = 9, CUDA_STUB_LIBRARY = 34, CUDA_NO_DEVICE = 100 };

static void list_gpus(struct library *nvml, struct gpu_survey *survey)
{
    const nvml_get_count get_count = (nvml_get_count)library_find(nvml, "nvmlDeviceGetCount_v2");
    const nvml_get_device get_device =
        (nvml_get_device)library_find(nvml, "nvmlDeviceGetHandleByIndex_v2");
    const nvml_get_capability get_capability =
        (nvml_get_capability)library_find(nvml, "nvmlDeviceGetCudaComputeCapability");
    const nvml_get_name get_name = (nvml_get_name)library_find(nvml, "nvmlDeviceGetName");
    unsigned count = 0;
    if (!get_count || !get_device || !get_capability)
        return;
    const bool counted = get_count(&count) == 0;
    for (unsigned index = 0; index < count; index++) {
        struct nvml_device *device = NULL;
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
    const nvml_plain start = nvml ? (nvml_plain)library_find(nvml, "nvmlInit_v2") : NULL;
    const int status = start ? start() : NVML_NO_DRIVER;
    if (status != 0)
        return (struct gpu_survey){.in_doubt = status != NVML_NO_DRIVER};
    list_gpus(nvml, &survey);

    const nvml_get_driver get_driver =
        (nvml_get_driver)library_find(nvml, "nvmlSystemGetDriverVersion");
    char driver[NAME_SIZE + 1] = "";
    if (get_driver && get_driver(driver, NAME_SIZE) == 0)
        survey.driver = str_copy(driver);
    const nvml_get_cuda get_cuda =
        (nvml_get_cuda)library_find(nvml, "nvmlSystemGetCudaDriverVersion");
    int cuda = 0;
    if (get_cuda && get_cuda(&cuda) == 0)
        survey.driver_cuda = (struct version){cuda / 1000, cuda % 1000 / 10};
    return survey;
}

/* So does every function of the driver's API. A device is an int. */
typedef int (*cuda_start)(unsigned flags);
typedef int (*cuda_get_number)(int *number);
typedef int (*cuda_get_device)(int *device, int ordinal);
typedef int (*cuda_get_attribute)(int *value, int attribute, int device);
typedef int (*cuda_get_name)(char *name, int size, int device);

static void list_cuda_devices(struct library *cuda, struct gpu_survey *survey)
{
    enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };
    const cuda_get_number get_count = (cuda_get_number)library_find(cuda, "cuDeviceGetCount");
    const cuda_get_device get_device = (cuda_get_device)library_find(cuda, "cuDeviceGet");
    const cuda_get_attribute get = (cuda_get_attribute)library_find(cuda, "cuDeviceGetAttribute");
    const cuda_get_name get_name = (cuda_get_name)library_find(cuda, "cuDeviceGetName");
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
    const cuda_start start = cuda ? (cuda_start)library_find(cuda, "cuInit") : NULL;
    const int status = start ? start(0) : CUDA_NO_DEVICE;
    survey->in_doubt |= status != CUDA_NO_DEVICE && status != CUDA_STUB_LIBRARY;
    if (status != 0)
        return;
    list_cuda_devices(cuda, survey);
    const cuda_get_number get_version = (cuda_get_number)library_find(cuda, "cuDriverGetVersion");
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
