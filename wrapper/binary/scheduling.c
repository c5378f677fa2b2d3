#include "wrapper/binary/scheduling.h"

#include "wrapper/base/file.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/cubin_warps.h"
#include "wrapper/binary/elf.h"

#include <lz4.h>
#include <string.h>
#include <zstd.h>

enum { IMAGE_LIMIT = 1 << 30, NAME_LIMIT = 1 << 16 };

static size_t unpack_zstd(const char *from, size_t size, char *to, size_t room)
{
    struct library *library = library_open("libzstd.so.1");
    LIBRARY_IMPORT(unpack, library, ZSTD_decompress);
    return unpack ? unpack(to, room, from, size) : 0;
}

static size_t unpack_lz4(const char *from, size_t size, char *to, size_t room)
{
    struct library *library = library_open("liblz4.so.1");
    LIBRARY_IMPORT(unpack, library, LZ4_decompress_safe);
    return unpack ? (size_t)unpack(from, to, (int)size, (int)room) : 0;
}

/* Empty if it cannot be read. */
static struct text image_text(struct region file, const struct image *image)
{
    const struct stored *stored = &image->stored;
    if (stored->size > file.size || stored->size > IMAGE_LIMIT ||
        stored->unpacked_size > IMAGE_LIMIT)
        return (struct text){0};
    const struct text bytes = {.data = mem_alloc((size_t)stored->size + 1),
                               .size = (size_t)stored->size};
    if (!region_read(file, stored->start, bytes.data, bytes.size))
        return (struct text){0};
    if (stored->packing == PACKING_NONE)
        return bytes;
    const struct text code = {.data = mem_alloc((size_t)stored->unpacked_size + 1),
                              .size = (size_t)stored->unpacked_size};
    const size_t size = (stored->packing == PACKING_ZSTD ? unpack_zstd : unpack_lz4)(
        bytes.data, bytes.size, code.data, code.size);
    return size == code.size ? code : (struct text){0};
}

struct reading {
    struct schedulings *functions;
    struct region file;
    const struct arch_table *table;
    int gpu;
    struct ptx_judge judge;
};

/* The code that the GPU loads from one unit of the file. */
struct loaded {
    const struct reading *reading;
    const struct fat_binary *unit;
    int virtual_arch;
};

/* Empty if the unit has none. */
static struct text ptx_of(const struct loaded *loaded)
{
    LIST_EACH (const struct image, image, &loaded->unit->images) {
        if (image->code.kind != CODE_PTX || image->code.arch.number != loaded->virtual_arch)
            continue;
        struct text ptx = image_text(loaded->reading->file, image);
        /* It is padded with zeros. */
        ptx.size = strlen(text_string(&ptx));
        return ptx;
    }
    return (struct text){0};
}

static void record_scheduling(const struct loaded *loaded, const char *name, size_t size,
                              bool lock_step)
{
    const struct reading *reading = loaded->reading;
    for (size_t i = 0; i < reading->functions->count; i++) {
        struct scheduled *each = &reading->functions->at[i];
        if (strncmp(each->function, name, size) != 0 || each->function[size])
            continue;
        *(lock_step ? &each->in_lock_step : &each->independent) = true;
        if (loaded->unit->device_link || (!lock_step && reading->gpu >= ARCH_VOLTA))
            continue;
        const struct mem_mark mark = mem_mark();
        const struct text ptx = ptx_of(loaded);
        const bool accepted = ptx.size && reading->judge.accepts(&ptx, i, reading->judge.context);
        *(accepted ? &each->accepted : &each->refused) = true;
        mem_release(mark);
    }
}

struct opened_cubin {
    struct elf elf;
    uint8_t virtual_arch;
    bool retargeted;
};

static bool cubin_open(struct opened_cubin *cubin, const struct text *bytes)
{
    if (!bytes->data || !elf_open(&cubin->elf, region_of_text(bytes)) ||
        !region_read(elf_virtual_arch(&cubin->elf), 0, &cubin->virtual_arch, 1))
        return false;
    cubin->retargeted = cubin->elf.header[ELF_SPARE_BYTE_AT] != 0;
    return true;
}

static void read_cubin(const struct reading *reading, const struct text *cubin,
                       const struct fat_binary *unit)
{
    struct opened_cubin opened;
    if (!cubin_open(&opened, cubin))
        return;
    const struct elf elf = opened.elf;
    const struct loaded loaded = {reading, unit, opened.virtual_arch};
    char *name = mem_alloc(NAME_LIMIT);
    struct section section;
    for (uint64_t index = 0; index < elf.count && elf_section(&elf, index, &section); index++) {
        /* It lies in memory, where a name ends at the latest with the text. */
        if (section.name >= elf.names.size ||
            !str_starts(cubin->data + elf.names.start + section.name, ".text."))
            continue;
        region_read_name(elf.names, section.name + strlen(".text."), name, NAME_LIMIT);
        const struct text code = {.data = cubin->data + section.contents.start,
                                  .size = (size_t)section.contents.size};
        const bool lock_step =
            opened.retargeted || (opened.virtual_arch < ARCH_VOLTA && !cubin_yields(&code));
        /*
         * A link may mix both kinds of scheduling. The file also keeps its units, which show the
         * kind.
         */
        if (lock_step || !unit->device_link)
            record_scheduling(&loaded, name, strlen(name), lock_step);
    }
}

static bool read_ptx_target(const char *ptx, int *arch)
{
    const char *target = strstr(ptx, ".target sm_");
    const char *digits = target ? target + strlen(".target sm_") : "";
    return gpu_parse(str_slice(digits, strspn(digits, "0123456789")), arch);
}

/* Only kernels, since the driver's compiler gives what they call their names. */
static void read_ptx(const struct loaded *loaded, const char *ptx)
{
    int arch = 0;
    if (!read_ptx_target(ptx, &arch))
        return;
    for (const char *at = ptx; (at = strstr(at, ".entry "));) {
        at += strlen(".entry ");
        record_scheduling(loaded, at, strcspn(at, "( \t\r\n"), arch < ARCH_VOLTA);
    }
}

/* The driver takes machine code before PTX, and the newest of either. */
static const struct image *image_loaded(const struct fat_binary *unit,
                                        const struct reading *reading)
{
    const struct image *best = NULL;
    LIST_EACH (const struct image, image, &unit->images) {
        const struct code code = image->code;
        if (code.kind != CODE_LTO && code_fits(reading->table, code, reading->gpu) &&
            (!best || (code.kind == best->code.kind ? code.arch.number > best->code.arch.number
                                                    : code.kind == CODE_MACHINE)))
            best = image;
    }
    return best;
}

static void read_unit(const struct fat_binary *unit, void *context)
{
    const struct reading *reading = context;
    const struct image *image = image_loaded(unit, reading);
    if (!image)
        return;
    const struct mem_mark mark = mem_mark();
    const struct text code = image_text(reading->file, image);
    if (image->code.kind == CODE_MACHINE)
        read_cubin(reading, &code, unit);
    else if (!unit->relocatable)
        read_ptx(&(struct loaded){reading, unit, image->code.arch.number}, text_string(&code));
    mem_release(mark);
}

void schedulings_read(struct schedulings *functions, FILE *stream, uint64_t size,
                      const struct arch_table *table, const struct gpus *gpus,
                      struct ptx_judge judge)
{
    LIST_EACH (const int, gpu, gpus) {
        struct reading reading = {functions, {.stream = stream, .size = size}, table, *gpu, judge};
        const struct binary_visitor visitor = {.visit = read_unit, .context = &reading};
        const char *error = NULL;
        (void)binary_scan_stream(stream, size, NULL, &visitor, &error);
    }
}

struct search {
    struct region file;
    bool found;
};

static void search_unit(const struct fat_binary *unit, void *context)
{
    struct search *search = context;
    if (search->found || !unit->images.count)
        return;
    const struct mem_mark mark = mem_mark();
    const struct image *image = &unit->images.at[0];
    const struct text code = image_text(search->file, image);
    struct opened_cubin cubin;
    int arch = 0;
    if (image->code.kind == CODE_MACHINE)
        search->found =
            cubin_open(&cubin, &code) && (cubin.retargeted || cubin.virtual_arch < ARCH_VOLTA);
    else if (image->code.kind == CODE_PTX)
        search->found = read_ptx_target(text_string(&code), &arch) && arch < ARCH_VOLTA;
    mem_release(mark);
}

bool scheduling_is_pascals(const char *path)
{
    const struct file_info info = file_info(path);
    FILE *stream = info.kind == FILE_REGULAR ? file_open(path, "rb") : NULL;
    if (!stream)
        return false;
    struct search search = {.file = {.stream = stream, .size = info.size}};
    const struct binary_visitor visitor = {.visit = search_unit, .context = &search};
    const char *error = NULL;
    (void)binary_scan_stream(stream, info.size, NULL, &visitor, &error);
    (void)fclose(stream);
    return search.found;
}
