#include "tracer/space.h"

#include "base/slice.h"
#include "tracer/proc_files.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define BREAKPOINT 0xcc

/* Traps that are no further apart are set with one read and one write. */
#define MOST_GAP_BYTES 4096
#define MOST_RUN_BYTES (1 << 20)

struct Space {
    Tracer *tracer;
    pid_t pid;
    int memory;      /* opened when it is first needed; else -1 */
    GArray *modules; /* of Module, by address */
    GArray *lifted;  /* of uint64_t: the addresses of the traps that are out */
    GHashTable *hook_hits;
    unsigned traits;
    bool is_disarmed;
};

/* A trap, where it is in the process. */
typedef struct {
    uint64_t address;
    Trap *trap;
} Placed;

static void module_clear(void *data)
{
    g_clear_pointer(&((Module *)data)->binary, binary_release);
}

static GArray *modules_new(void)
{
    GArray *modules = g_array_new(false, false, sizeof(Module));
    g_array_set_clear_func(modules, module_clear);
    return modules;
}

static void add_module(GArray *modules, Module module)
{
    if (module.binary)
        module.binary->users++;
    g_array_append_val(modules, module);
}

Space *space_new(Tracer *tracer, pid_t pid)
{
    Space *space = g_rc_box_new(Space);
    *space = (Space){ tracer,
                      pid,
                      -1,
                      modules_new(),
                      g_array_new(false, false, sizeof(uint64_t)),
                      g_hash_table_new(NULL, NULL) };
    return space;
}

static int memory_of(Space *space)
{
    if (space->memory < 0) {
        g_autofree char *path = proc_path(space->pid, "mem");
        space->memory = open(path, O_RDWR | O_CLOEXEC);
    }
    return space->memory;
}

Space *space_copy(const Space *parent, pid_t pid)
{
    Space *space = space_new(parent->tracer, pid);
    for (unsigned i = 0; i < parent->modules->len; i++)
        add_module(space->modules, g_array_index(parent->modules, Module, i));
    g_array_append_vals(space->lifted, parent->lifted->data, parent->lifted->len);
    space->traits = parent->traits;

    /* Now, since the child may change its user, after which only an open descriptor reaches it. */
    if (space->traits)
        memory_of(space);
    return space;
}

Space *space_ref(Space *space)
{
    return g_rc_box_acquire(space);
}

static void space_clear(void *data)
{
    Space *space = data;
    if (space->memory >= 0)
        close(space->memory);
    g_array_unref(space->modules);
    g_array_unref(space->lifted);
    g_hash_table_unref(space->hook_hits);
}

void space_unref(Space *space)
{
    g_rc_box_release_full(space, space_clear);
}

bool space_read(Space *space, uint64_t address, void *bytes, size_t size)
{
    return pread(memory_of(space), bytes, size, (off_t)address) == (ssize_t)size;
}

bool space_write(Space *space, uint64_t address, const void *bytes, size_t size)
{
    return pwrite(memory_of(space), bytes, size, (off_t)address) == (ssize_t)size;
}

char *space_read_text(Space *space, uint64_t address, size_t most)
{
    g_autofree char *bytes = g_malloc(most + 1);
    ssize_t got = pread(memory_of(space), bytes, most, (off_t)address);
    return g_strndup(bytes, got > 0 ? strnlen(bytes, (size_t)got) : 0);
}

uint64_t space_entry(const Space *space)
{
    size_t size = 0;
    g_autofree Elf64_auxv_t *facts = (void *)proc_read_file(space->pid, "auxv", &size);
    for (size_t i = 0; facts && i < size / sizeof *facts; i++)
        if (facts[i].a_type == AT_ENTRY)
            return facts[i].a_un.a_val;
    return 0;
}

/* What is loaded. */

/* From a line such as "7f00-7f80 r-xp 00026000 fe:00 1234   /usr/lib/libc.so.6". */
static bool read_mapping(char *line, Module *module, uint64_t *offset, const char **path)
{
    char *at = line;
    module->start = g_ascii_strtoull(at, &at, 16);
    module->end = *at ? g_ascii_strtoull(at + 1, &at, 16) : 0;
    *path = strchr(line, '/');

    /* A breakpoint in a shared mapping would reach the file. */
    if (!*path || strncmp(at + strlen(" r-"), "xp ", strlen("xp ")) != 0)
        return false;
    *offset = g_ascii_strtoull(at + strlen(" r-xp"), &at, 16);
    at = strchr(at + 1, ' ');
    module->inode = at ? g_ascii_strtoull(at, NULL, 10) : 0;
    return true;
}

static void open_module(Space *space, pid_t id, Module *module, uint64_t offset, const char *path)
{
    g_autofree char *link = proc_path(id, "exe");
    g_autofree char *program = g_file_read_link(link, NULL);
    bool is_program = g_strcmp0(program, path) == 0;
    g_autofree char *within = g_strdup_printf("/proc/%d/root%s", id, path);
    module->binary =
        binaries_open(space->tracer->binaries, is_program ? link : within, path, is_program);
    if (module->binary) {
        module->bias = image_bias(module->binary->image, module->start, offset);
        space->traits |= module->binary->traits;
    }
}

void space_scan(Space *space, pid_t id)
{
    g_autofree char *maps = proc_read_file(id, "maps", NULL);
    if (!maps)
        return;

    GArray *modules = modules_new();
    for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
        Module module = { 0 };
        uint64_t offset;
        const char *path;
        if (!read_mapping(line, &module, &offset, &path))
            continue;

        /* A module that is cut in pieces by mprotect() stays one. */
        const Module *known = space_module_at(space, module.start);
        const Module *last =
            modules->len ? &g_array_index(modules, Module, modules->len - 1) : NULL;
        if (last && module.start < last->end)
            continue;
        if (known && known->inode == module.inode) {
            add_module(modules, *known);
        } else {
            open_module(space, id, &module, offset, path);
            g_array_append_val(modules, module);
        }
    }
    g_array_unref(space->modules);
    space->modules = modules;
}

static int around_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const Module *module = item;
    return address < module->start ? -1 : address >= module->end;
}

const Module *space_module_at(const Space *space, uint64_t address)
{
    if (!space->modules->len)
        return NULL;
    return bsearch(&address, space->modules->data, space->modules->len, sizeof(Module),
                   around_address);
}

unsigned space_traits(const Space *space)
{
    return space->traits;
}

/* Breakpoints. */

/* Code that the program has itself rewritten, as a mock does, is left as it is. */
static void patch(Trap *trap, uint8_t *byte, bool sets)
{
    if (sets && !trap->is_known && *byte != BREAKPOINT) {
        trap->original = *byte;
        trap->is_known = true;
    }
    if (trap->is_known && *byte == (sets ? trap->original : BREAKPOINT))
        *byte = sets ? BREAKPOINT : trap->original;
}

/* @placed is of Placed, by address. */
static void patch_all(Space *space, const GArray *placed, bool sets)
{
    const Placed *all = (const void *)placed->data;
    g_autoptr(GByteArray) run = g_byte_array_new();
    for (unsigned first = 0, end; first < placed->len; first = end) {
        uint64_t start = all[first].address;
        for (end = first + 1; end < placed->len; end++)
            if (all[end].address - all[end - 1].address > MOST_GAP_BYTES ||
                all[end].address - start > MOST_RUN_BYTES)
                break;

        g_byte_array_set_size(run, (unsigned)(all[end - 1].address - start + 1));
        if (!space_read(space, start, run->data, run->len))
            continue;
        for (unsigned i = first; i < end; i++)
            patch(all[i].trap, &run->data[all[i].address - start], sets);
        space_write(space, start, run->data, run->len);
    }
}

static unsigned trait_of(const Trap *trap)
{
    return trap->hook && !trap->scope ? trap->hook->trait : TRAIT_RECORDED;
}

static void patch_module(Space *space, const Module *module, unsigned traits, bool sets)
{
    if (!module->binary || !traits)
        return;
    GArray *traps = module->binary->traps;
    g_autoptr(GArray) placed = g_array_sized_new(false, false, sizeof(Placed), traps->len);
    g_array_set_size(placed, traps->len);
    unsigned count = 0;
    for (unsigned i = 0; i < traps->len; i++) {
        Trap *trap = &g_array_index(traps, Trap, i);
        uint64_t address = trap->address + module->bias;
        if (trait_of(trap) & traits && module->start <= address && address < module->end)
            g_array_index(placed, Placed, count++) = (Placed){ address, trap };
    }
    patch_all(space, g_array_set_size(placed, count), sets);
}

void space_arm(Space *space)
{
    space->traits |= TRAIT_WATCHED;
    for (unsigned i = 0; !space->is_disarmed && i < space->modules->len; i++) {
        Module *module = &g_array_index(space->modules, Module, i);
        patch_module(space, module, space->traits & ~module->armed, true);
        module->armed = space->traits;
    }
}

void space_set_trap(Space *space, uint64_t address, const Trap *trap, bool is_set)
{
    uint8_t byte = is_set && !space->is_disarmed ? BREAKPOINT : trap->original;
    space_write(space, address, &byte, sizeof byte);
}

void space_lift(Space *space, uint64_t address, const Trap *trap)
{
    space_set_trap(space, address, trap, false);
    g_array_append_val(space->lifted, address);
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void space_rearm(Space *space)
{
    g_autoptr(GArray) placed = g_array_new(false, false, sizeof(Placed));
    g_array_sort(space->lifted, by_value);
    for (unsigned i = 0; !space->is_disarmed && i < space->lifted->len; i++) {
        uint64_t address = g_array_index(space->lifted, uint64_t, i);
        const Module *module = space_module_at(space, address);
        Trap *trap = module && module->binary
                         ? binary_trap_at(module->binary, address - module->bias)
                         : NULL;
        if (trap)
            g_array_append_val(placed, ((Placed){ address, trap }));
    }
    patch_all(space, placed, true);
    g_array_set_size(space->lifted, 0);
}

void space_disarm(Space *space)
{
    space->is_disarmed = true;
    for (unsigned i = 0; i < space->modules->len; i++) {
        const Module *module = &g_array_index(space->modules, Module, i);
        patch_module(space, module, module->armed, false);
    }
}

unsigned space_count_hit(Space *space, const Hook *hook)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(space->hook_hits, hook)) + 1;
    g_hash_table_insert(space->hook_hits, (void *)hook, GUINT_TO_POINTER(count));
    return count;
}
