/*
 * Which program or library an address lies in.
 *
 * The table takes no lock, since a hook may run inside the dynamic loader, which holds its own.
 * Two threads may so add one module twice, which does no harm.
 */
#include "probe.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_MODULES 1024
#define MOST_COPIED_BYTES (16 << 20)

typedef struct {
    uintptr_t base, start, end;
    const char *name; /* the loader's: "" for the program */
} Extent;

enum {
    MODULE_FREE,
    MODULE_FILLING,
    MODULE_READY
};

typedef struct {
    _Atomic int state;
    Extent extent;
    _Atomic uint32_t key; /* 0 until it has been examined */
    bool is_cmocka;
    Marks marks;
} Module;

static Module modules[MOST_MODULES];
static _Atomic size_t modules_used;

typedef struct {
    uintptr_t address;
    Extent found;
} Search;

static int search_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_LOAD && start <= search->address && search->address < end) {
            search->found = (Extent){ info->dlpi_addr, start, end, info->dlpi_name };
            return 1;
        }
    }
    return 0;
}

static Extent extent_around(uintptr_t address)
{
    Search search = { address, { 0 } };
    dl_iterate_phdr(search_module, &search);
    return search.found;
}

/* FNV-1a */
static uint32_t key_of(const FileFacts *facts)
{
    uint32_t key = 2166136261U;
    for (size_t i = 0; i < sizeof *facts; i++)
        key = (key ^ ((const unsigned char *)facts)[i]) * 16777619U;
    return key;
}

/* Makefiles often remove a small program right after its run, before its symbols have been read. */
static void keep_copy(int fd, const FileFacts *facts, uint32_t key)
{
    if (facts->size > MOST_COPIED_BYTES || !system_allows_size(facts->size))
        return;

    char name[sizeof MODULE_PREFIX + 8];
    snprintf(name, sizeof name, MODULE_PREFIX "%08" PRIx32, key);
    int copy = journal_open_beside(name, O_WRONLY | O_CREAT | O_EXCL);
    while (copy >= 0 && syscall(SYS_sendfile, copy, fd, NULL, facts->size) > 0)
        continue;
    system_close(copy);
}

static void announce(int fd, const FileFacts *facts, uint32_t key)
{
    char link[32], texts[PATH_BYTES + 64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    system_read_link(link, texts, PATH_BYTES);
    char *stamp = strchr(texts, '\0') + 1;
    stamp += snprintf(stamp, 64, MODULE_STAMP, facts->size, facts->seconds, facts->nanoseconds) + 1;
    journal_add(EVENT_MODULE, getpid(), (int)key, texts, (size_t)(stamp - texts));
}

/* A library that was loaded by a relative path is not there after a chdir(), but is still mapped.
 */
static int open_module(const Extent *extent)
{
    int fd = system_open(*extent->name ? extent->name : "/proc/self/exe", O_RDONLY);
    if (fd >= 0)
        return fd;

    uintptr_t page = (uintptr_t)getpagesize() - 1;
    char link[64], path[PATH_BYTES];
    snprintf(link, sizeof link, "/proc/self/map_files/%" PRIxPTR "-%" PRIxPTR,
             extent->start & ~page, (extent->end + page) & ~page);
    system_read_link(link, path, sizeof path);
    return system_open(path, O_RDONLY);
}

/* Only a module with hooks is worth the reading. */
static void examine(Module *module)
{
    FileFacts facts;
    int fd = open_module(&module->extent);
    if (fd >= 0 && system_examine(fd, &facts)) {
        uint32_t key = key_of(&facts);
        Marks marks = marks_find(fd, facts.size, module->extent.base);
        module->marks.all = marks.all;
        atomic_thread_fence(memory_order_release);
        module->marks.count = marks.count;
        module->key = key;
        announce(fd, &facts, key);
        keep_copy(fd, &facts, key);
    }
    system_close(fd);
}

static Module *add_module(Extent extent)
{
    for (size_t i = 0; i < MOST_MODULES; i++) {
        Module *module = &modules[i];
        if (!atomic_compare_exchange_strong(&module->state, &(int){ MODULE_FREE }, MODULE_FILLING))
            continue;

        module->extent = extent;
        module->key = 0;
        module->is_cmocka = strstr(extent.name, "/libcmocka.so");
        module->state = MODULE_READY;
        for (size_t used = modules_used; used <= i;)
            atomic_compare_exchange_weak(&modules_used, &used, i + 1);
        return module;
    }
    return NULL;
}

static Module *module_around(uintptr_t address)
{
    for (size_t i = 0; i < modules_used; i++)
        if (modules[i].state == MODULE_READY && modules[i].extent.start <= address &&
            address < modules[i].extent.end)
            return &modules[i];

    Extent extent = extent_around(address);
    return extent.name ? add_module(extent) : NULL;
}

Origin modules_locate(uintptr_t function)
{
    Module *module = module_around(function);
    if (!module)
        return (Origin){ 0 };
    if (!module->key)
        examine(module);

    Origin origin = { module->key, (uint32_t)(function - module->extent.base), FRAMEWORK_NONE };
    for (size_t i = 0; i < module->marks.count; i++)
        if (module->marks.all[i].offset == origin.offset)
            origin.mark = module->marks.all[i].mark;
    return origin;
}

bool modules_is_cmocka(uintptr_t address)
{
    const Module *module = module_around(address);
    return module && module->is_cmocka;
}

bool modules_forget_unloaded(void)
{
    bool has_forgotten = false;
    for (size_t i = 0; i < modules_used; i++) {
        Module *module = &modules[i];
        if (module->state != MODULE_READY || extent_around(module->extent.start).name ||
            !atomic_compare_exchange_strong(&module->state, &(int){ MODULE_READY }, MODULE_FILLING))
            continue;
        has_forgotten |= module->key != 0;
        marks_free(&module->marks);
        module->state = MODULE_FREE;
    }
    return has_forgotten;
}
