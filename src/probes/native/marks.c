/*
 * Finds, in a module's own symbol table, the functions with which a framework begins a case. Two
 * cases of one function can be told apart only while they run, so this cannot wait for the reader.
 */
#include "probe.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    const ElfW(Sym) * all;
    size_t count;
    const char *names;
    size_t names_size;
    bool has_unity;
} Symbols;

/* What Check's START_TEST(name) defines as name_ttest. */
typedef struct {
    const char *name;
    uintptr_t function;
} CheckTest;

static bool is_within(uint64_t offset, uint64_t length, size_t size)
{
    return offset <= size && length <= size - offset;
}

static Symbols symbols_in(const char *file, size_t size)
{
    const ElfW(Ehdr) *head = (const void *)file;
    if (size < sizeof *head || !is_within(head->e_shoff, head->e_shnum * sizeof(ElfW(Shdr)), size))
        return (Symbols){ 0 };

    const ElfW(Shdr) *sections = (const void *)(file + head->e_shoff);
    for (size_t i = 0; i < head->e_shnum; i++) {
        const ElfW(Shdr) *table = &sections[i];
        if (table->sh_type != SHT_SYMTAB || table->sh_link >= head->e_shnum)
            continue;
        const ElfW(Shdr) *names = &sections[table->sh_link];
        if (is_within(table->sh_offset, table->sh_size, size) &&
            is_within(names->sh_offset, names->sh_size, size))
            return (Symbols){ (const void *)(file + table->sh_offset),
                              table->sh_size / sizeof(ElfW(Sym)), file + names->sh_offset,
                              names->sh_size };
    }
    return (Symbols){ 0 };
}

static const char *name_of(const Symbols *symbols, const ElfW(Sym) * symbol)
{
    bool is_defined = symbol->st_shndx != SHN_UNDEF && symbol->st_name < symbols->names_size;
    return is_defined ? symbols->names + symbol->st_name : "";
}

static bool ends_with(const char *name, const char *ending)
{
    size_t length = strlen(name), wanted = strlen(ending);
    return length >= wanted && strcmp(name + length - wanted, ending) == 0;
}

static Framework mark_of_function(const char *name, bool has_unity)
{
    static const char gtest_internal[] = "_ZN7testing8internal";
    if (strcmp(name, "UnityDefaultTestRun") == 0 || strcmp(name, "UnityTestRunner") == 0 ||
        (has_unity && strcmp(name, "run_test") == 0))
        return FRAMEWORK_UNITY;
    if (strncmp(name, gtest_internal, strlen(gtest_internal)) == 0 &&
        ends_with(name, "10CreateTestEv"))
        return FRAMEWORK_GOOGLETEST;
    return strcmp(name, "cmocka_run_one_tests") == 0 ? FRAMEWORK_CMOCKA : FRAMEWORK_NONE;
}

static MarkedFunction mark_of(const Symbols *symbols, const ElfW(Sym) * symbol, uintptr_t base)
{
    const char *name = name_of(symbols, symbol);
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    if (type == STT_OBJECT && symbol->st_size >= sizeof(CheckTest) && ends_with(name, "_ttest")) {
        const CheckTest *test = (const void *)(base + symbol->st_value);
        return (MarkedFunction){ (uint32_t)(test->function - base), FRAMEWORK_CHECK };
    }
    return (MarkedFunction){ (uint32_t)symbol->st_value,
                             type == STT_FUNC ? mark_of_function(name, symbols->has_unity)
                                              : FRAMEWORK_NONE };
}

/* Counts the marks, and writes them to @out unless it is NULL. */
static size_t list_marks(const Symbols *symbols, uintptr_t base, MarkedFunction *out)
{
    size_t count = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        MarkedFunction found = mark_of(symbols, &symbols->all[i], base);
        if (found.mark != FRAMEWORK_NONE && out)
            out[count] = found;
        count += found.mark != FRAMEWORK_NONE;
    }
    return count;
}

Marks marks_find(int fd, size_t size, uintptr_t base)
{
    char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (file == MAP_FAILED)
        return (Marks){ 0 };

    Symbols symbols = symbols_in(file, size);
    for (size_t i = 0; i < symbols.count && !symbols.has_unity; i++)
        symbols.has_unity = strcmp(name_of(&symbols, &symbols.all[i]), "UnityConcludeTest") == 0;

    Marks marks = { 0 };
    size_t count = list_marks(&symbols, base, NULL);
    void *room = count ? mmap(NULL, count * sizeof *marks.all, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                       : MAP_FAILED;
    if (room != MAP_FAILED)
        marks = (Marks){ room, list_marks(&symbols, base, room) };
    munmap(file, size);
    return marks;
}

void marks_free(Marks *marks)
{
    if (marks->count)
        munmap(marks->all, marks->count * sizeof *marks->all);
    *marks = (Marks){ 0 };
}
