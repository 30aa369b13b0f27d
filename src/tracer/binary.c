#include "tracer/binary.h"

#include "base/slice.h"
#include "probes/native/layout.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

/* Of those that no process has. A suite may have thousands of programs, each with a library's
 * DWARF. */
#define MOST_IDLE_RECORDED 16
#define MOST_IDLE_OTHERS 256

struct Binaries {
    Tracer *tracer;
    BinaryPrepareFunc prepare;
    GHashTable *by_stamp; /* a Binary, or NULL, for each state of a file */
    uint64_t uses;
};

static void binary_free(void *data)
{
    Binary *binary = data;
    if (!binary)
        return;
    image_free(binary->image);
    g_free(binary->path);
    g_array_unref(binary->traps);
    g_free(binary);
}

Binaries *binaries_new(Tracer *tracer, BinaryPrepareFunc prepare)
{
    Binaries *binaries = g_new(Binaries, 1);
    *binaries = (Binaries){ tracer, prepare,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, binary_free) };
    return binaries;
}

void binaries_free(Binaries *binaries)
{
    g_hash_table_unref(binaries->by_stamp);
    g_free(binaries);
}

void binary_add_sites(Binary *binary)
{
    const GArray *sites = image_sites(binary->image);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        g_array_append_val(binary->traps, ((Trap){ site->address, site->scope }));
    }
}

void binary_add_hook(Binary *binary, uint64_t address, const Hook *hook)
{
    if (address)
        g_array_append_val(binary->traps, ((Trap){ address, .hook = hook }));
}

static int by_address(const void *left, const void *right)
{
    return COMPARE(((const Trap *)left)->address, ((const Trap *)right)->address);
}

static void merge_traps(GArray *traps)
{
    g_array_sort(traps, by_address);
    unsigned count = 0;
    for (unsigned i = 0; i < traps->len; i++) {
        Trap trap = g_array_index(traps, Trap, i);
        Trap *last = count ? &g_array_index(traps, Trap, count - 1) : NULL;
        if (!last || last->address != trap.address) {
            g_array_index(traps, Trap, count++) = trap;
            continue;
        }
        if (!last->scope)
            last->scope = trap.scope;
        if (!last->hook)
            last->hook = trap.hook;
    }
    g_array_set_size(traps, count);
}

static Binary *binary_new(Binaries *binaries, const char *reached, const char *path,
                          bool is_program)
{
    int fd = open(reached, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Image *image = fd >= 0 ? image_open(fd, path, binaries->tracer->root) : NULL;
    if (!image)
        return NULL;

    Binary *binary = g_new(Binary, 1);
    *binary = (Binary){ image, g_strdup(path), is_program,
                        .traps = g_array_new(false, false, sizeof(Trap)) };
    binaries->prepare(binaries->tracer, binary);
    merge_traps(binary->traps);
    return binary;
}

static void drop_oldest_idle(Binaries *binaries, unsigned recorded, unsigned most)
{
    const char *oldest = NULL;
    uint64_t oldest_use = UINT64_MAX;
    unsigned count = 0;
    GHashTableIter all;
    g_hash_table_iter_init(&all, binaries->by_stamp);
    for (void *stamp, *value; g_hash_table_iter_next(&all, &stamp, &value);) {
        const Binary *binary = value;
        if (!binary || binary->users || (binary->traits & TRAIT_RECORDED) != recorded)
            continue;
        count++;
        if (binary->last_use < oldest_use) {
            oldest = stamp;
            oldest_use = binary->last_use;
        }
    }
    if (count > most)
        g_hash_table_remove(binaries->by_stamp, oldest);
}

Binary *binaries_open(Binaries *binaries, const char *reached, const char *path, bool is_program)
{
    struct stat status;
    if (stat(reached, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;

    g_autofree char *stamp = g_strdup_printf(
        "%ju %ju " MODULE_STAMP, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
        (uint64_t)status.st_size, (int64_t)status.st_ctim.tv_sec, (int64_t)status.st_ctim.tv_nsec);
    void *known = NULL;
    if (!g_hash_table_lookup_extended(binaries->by_stamp, stamp, NULL, &known)) {
        drop_oldest_idle(binaries, TRAIT_RECORDED, MOST_IDLE_RECORDED);
        drop_oldest_idle(binaries, 0, MOST_IDLE_OTHERS);
        known = binary_new(binaries, reached, path, is_program);
        g_hash_table_insert(binaries->by_stamp, g_steal_pointer(&stamp), known);
    }

    Binary *binary = known;
    if (binary) {
        binary->users++;
        binary->last_use = ++binaries->uses;
    }
    return binary;
}

void binary_release(Binary *binary)
{
    g_assert(binary->users > 0);
    binary->users--;
}

Trap *binary_trap_at(const Binary *binary, uint64_t address)
{
    if (!binary->traps->len)
        return NULL;
    return bsearch(&(Trap){ address }, binary->traps->data, binary->traps->len, sizeof(Trap),
                   by_address);
}

bool binary_is_called(const Binary *binary, const char *prefix)
{
    const char *slash = strrchr(binary->path, '/');
    return g_str_has_prefix(slash ? slash + 1 : binary->path, prefix);
}
