#include "binary/debug_file.h"

#include "base/decompress.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

/* ELFCOMPRESS_ZSTD, which older headers lack. */
#define COMPRESSED_BY_ZSTD 2

struct DebugFile {
    Elf *elf, *linked;
    int linked_fd;
    bool is_read;
    Dwarf *dwarf;
    GPtrArray *expanded; /* the contents of sections */
};

Elf_Scn *elf_section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            g_strcmp0(elf_strptr(elf, names, header->sh_name), name) == 0)
            return section;
    return NULL;
}

static Slice build_id(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
    return (Slice){ bytes, (size_t)MAX(size, 0) };
}

/* Another build's addresses would put breakpoints within instructions. */
static bool is_same_build(DebugFile *file, uint32_t checksum)
{
    if (build_id(file->elf).len)
        return slice_equal(build_id(file->elf), build_id(file->linked));

    size_t size = 0;
    const unsigned char *bytes = (const unsigned char *)elf_rawfile(file->linked, &size);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; bytes && i < size; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return ~sum == checksum;
}

static void close_linked(DebugFile *file)
{
    g_clear_pointer(&file->linked, elf_end);
    if (file->linked_fd >= 0)
        close(file->linked_fd);
    file->linked_fd = -1;
}

DebugFile *debug_file_open(Elf *elf, const char *path)
{
    DebugFile *file = g_new0(DebugFile, 1);
    *file = (DebugFile){ elf, .linked_fd = -1, .expanded = g_ptr_array_new_with_free_func(g_free) };

    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(elf, &checksum);
    static const char *const places[] = { ".", ".debug" };
    for (size_t i = 0; name && !file->linked && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *beside = g_build_filename(folder, places[i], name, NULL);
        file->linked_fd = open(beside, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        file->linked = file->linked_fd >= 0 ? elf_begin(file->linked_fd, ELF_C_READ, NULL) : NULL;
        if (!file->linked || !is_same_build(file, checksum))
            close_linked(file);
    }
    return file;
}

void debug_file_close(DebugFile *file)
{
    dwarf_end(file->dwarf);
    close_linked(file);
    g_ptr_array_unref(file->expanded);
    g_free(file);
}

Elf *debug_file_linked(const DebugFile *file)
{
    return file->linked;
}

/* NULL unless @packed comes to @size bytes. */
static char *expand(Slice packed, size_t size)
{
    g_autoptr(Input) input = input_new_scratch("debugging information", NULL);
    Decompressor *decompressor =
        input && input_append(input, packed, NULL) ? decompressor_new(input) : NULL;
    if (!decompressor)
        return NULL;

    GString *whole = g_string_new(NULL);
    for (Slice block; whole->len <= size && !decompressor_next(decompressor, &block) && block.len;)
        slice_append(whole, block);
    decompressor_free(decompressor);
    return g_string_free(whole, whole->len != size);
}

/* libelf expands zlib's sections itself, but zstd's only from version 0.189 on. */
static void expand_zstd_sections(DebugFile *file, Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        GElf_Chdr packing;
        if (!gelf_getchdr(section, &packing) || packing.ch_type != COMPRESSED_BY_ZSTD ||
            elf_compress(section, 0, 0) >= 0 || !gelf_getshdr(section, &header))
            continue;

        Elf_Data *data = elf_getdata(section, NULL);
        Slice packed = slice_skip((Slice){ data->d_buf, data->d_size },
                                  gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT));
        char *whole = expand(packed, packing.ch_size);
        if (!whole)
            continue;
        g_ptr_array_add(file->expanded, whole);
        data->d_buf = whole;
        data->d_size = packing.ch_size;
        data->d_type = ELF_T_BYTE;
        header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
        gelf_update_shdr(section, &header);
    }
}

/* Some versions of libdw read past the end of a damaged section of strings. */
static void end_strings(Elf *elf, const char *name)
{
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_section_named(elf, name, &header), NULL);
    if (data && data->d_buf && data->d_size)
        ((char *)data->d_buf)[data->d_size - 1] = '\0';
}

Dwarf *debug_file_dwarf(DebugFile *file)
{
    if (!file->is_read) {
        file->is_read = true;
        Elf *elf = file->linked ? file->linked : file->elf;
        expand_zstd_sections(file, elf);
        file->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
        end_strings(elf, ".debug_str");
        end_strings(elf, ".debug_line_str");
    }
    return file->dwarf;
}
