/*
 * A built program, as the tracer and a crash's note read it. tests/fuzz/programs/ makes the seeds.
 * Any other input is a list of symbols, one a line.
 */
#include "binary/elf_file.h"
#include "binary/function_name.h"
#include "binary/image.h"
#include "binary/symbol_name.h"
#include "spectrum/rust_symbol.h"
#include "tests/fuzz/fuzz.h"

#include <elf.h>
#include <fcntl.h>

#define MOST_ADDRESSES 64
#define MOST_SCOPES 100000
#define STACK 0x7ff000000000

static void check_name(FunctionName name)
{
    g_assert(name.bare && name.parameters);
    function_name_matches(&name, "*::test_*");
    function_name_clear(&name);
}

static void read_symbol(const char *symbol, const char *described)
{
    check_name(function_name_described(symbol, described));
    check_name(function_name_of_go(symbol));
    g_free(rust_symbol_name(symbol));
    g_autofree char *plain = symbol_without_clone(symbol);
    g_assert_cmpuint(strlen(plain), <=, strlen(symbol));
    g_assert(!symbol_is_cold_part(symbol) || symbol_is_part(symbol));
    symbol_is_runtime(symbol, described);
    symbol_names_source(symbol);
}

/* The file's own bytes serve as all of the process's memory. */
static bool read_word(uint64_t address, uint64_t *word, void *data)
{
    const Slice *bytes = data;
    memcpy(word, bytes->data + address % (bytes->len - sizeof *word), sizeof *word);
    return address >> 48 == 0;
}

static void read_address(Image *image, uint64_t address, Slice bytes)
{
    unsigned depth = 0;
    for (const Scope *scope = image_scope_at(image, address); scope; scope = scope->outer)
        g_assert(scope->function->symbol && ++depth < MOST_SCOPES);

    for (int is_exact = 0; is_exact <= 1; is_exact++) {
        Frame frame = { .is_exact = is_exact };
        frame.registers[REGISTER_RIP] = address;
        frame.registers[REGISTER_RSP] = STACK;
        frame.registers[REGISTER_RBP] = STACK + 64;
        image_unwind(image, 0, &frame, read_word, &bytes);
    }
}

static void note_symbol(const char *symbol, uint64_t address, bool is_function, void *data)
{
    GArray *addresses = data;
    g_assert(symbol);
    if (is_function && addresses->len < MOST_ADDRESSES)
        g_array_append_val(addresses, address);
}

static void read_image(const char *path, Slice bytes, GArray *addresses)
{
    g_autoptr(Image) image = image_open(open(path, O_RDONLY | O_CLOEXEC), path, fuzz_folder());
    if (!image)
        return;

    image_each_symbol(image, note_symbol, addresses);
    const GArray *sites = image_sites(image);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        g_assert(i == 0 || site[-1].address < site->address);
        g_assert(site->scope->function->is_wanted);
        note_symbol(site->scope->function->symbol, site->address + 4, true, addresses);
        check_name(
            function_name_described(site->scope->function->symbol, site->scope->function->name));
    }
    for (unsigned i = 0; i < addresses->len; i++)
        read_address(image, g_array_index(addresses, uint64_t, i), bytes);
    image_bias(image, STACK, 0);
    image_imports(image, "exit");
    image_symbol(image, "main.main");
    image_go_return(image, "main.main", "runtime.main");
}

static void note_source(const char *compiled_in G_GNUC_UNUSED, const char *source,
                        void *data G_GNUC_UNUSED)
{
    g_assert(source);
}

static void read_file(const char *path, Slice bytes, const GArray *addresses)
{
    g_autoptr(ElfFile) file = elf_file_open(path);
    if (!file)
        return;

    /* A seed is loaded at a round address. */
    for (unsigned i = 0; i < addresses->len; i++) {
        uint64_t address = g_array_index(addresses, uint64_t, i);
        elf_file_function(file, (uint32_t)address);
        g_autoptr(GArray) functions = elf_file_functions_at(file, (address & 0xffff) % bytes.len);
        g_assert(functions->len >= 1);
    }
    elf_file_export(file, "main");
    elf_file_is_static(file);
    elf_file_each_unhooked(file, note_source, NULL);
}

FUZZ(bytes)
{
    if (!slice_starts(bytes, ELFMAG) || bytes.len < sizeof(Elf64_Ehdr)) {
        while (bytes.len) {
            Slice line = slice_cut(&bytes, '\n');
            g_autofree char *symbol = slice_dup(slice_cut(&line, '\t'));
            g_autofree char *described = line.len ? slice_dup(line) : NULL;
            read_symbol(symbol, described);
        }
        return;
    }

    /* The sources that the seeds name must be there, to be the project's. */
    static bool has_sources;
    static const char *const sources[] = { "shapes.c", "shapes.cc", "main.go", "go.mod" };
    for (size_t i = 0; !has_sources && i < G_N_ELEMENTS(sources); i++)
        g_free(fuzz_file(sources[i], slice_of("module example.org/shop\n")));
    has_sources = true;

    g_autofree char *path = fuzz_file("program", bytes);
    g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(uint64_t));
    read_image(path, bytes, addresses);
    read_file(path, bytes, addresses);
}
