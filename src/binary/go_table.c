/* The layouts are those of runtime/symtab.go and runtime/runtime2.go in Go's source. */
#include "binary/go_table.h"

#include "binary/debug_file.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

#define WORD sizeof(uint64_t)
#define FIELD sizeof(uint32_t)

/* The words of runtime.pcHeader. The last five give the offsets of the table's parts. */
enum {
    HEADER_FUNCTION_COUNT = 1,
    HEADER_NAMES = 4,
    HEADER_UNITS,
    HEADER_FILES,
    HEADER_RUNS,
    HEADER_FUNCTIONS,
};
#define LARGEST_HEADER 256

/* The words of runtime.moduledata. Its "gofunc" has moved from one release to another. */
enum {
    MODULE_HEADER,
    MODULE_NAMES,
    MODULE_TEXT = 22,
    MODULE_EARLIEST_GOFUNC = 38,
    MODULE_LATEST_GOFUNC = 48,
};

/* The 32-bit fields of runtime._func. Go 1.18 has no line, and so its flags in that place. */
enum {
    RECORD_NAME = 1,
    RECORD_FRAME_SIZES = 4,
    RECORD_FILES,
    RECORD_LINES,
    RECORD_COLUMN_COUNT,
    RECORD_UNIT,
    RECORD_LINE,
};

#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_STACK_POINTER 2

#define PCDATA_UNSAFE_POINT 0
#define PCDATA_INLINE_INDEX 2
#define FUNCDATA_INLINE_TREE 3
#define UNSAFE_POINT (-2)

#define OPCODE_CALL 0xe8

/* So many inline trees must make sense for a word to be taken as "gofunc". */
#define TREES_TRIED 32

struct GoTable {
    bool has_lines; /* Go 1.20 or later */
    uint64_t text;
    unsigned count;
    Slice names, units, files, runs, functions;
    Slice trees;          /* what "gofunc" points at */
    uint8_t wrapper_kind; /* the last of runtime.funcID, whose number varies */
};

/* These read 0 beyond the end. */
static uint64_t word_at(Slice bytes, size_t index)
{
    uint64_t word = 0;
    if (index < bytes.len / WORD)
        memcpy(&word, bytes.data + index * WORD, WORD);
    return GUINT64_FROM_LE(word);
}

static uint32_t field_at(Slice bytes, size_t index)
{
    uint32_t field = 0;
    if (index < bytes.len / FIELD)
        memcpy(&field, bytes.data + index * FIELD, FIELD);
    return GUINT32_FROM_LE(field);
}

/* NULL unless a string begins at @offset. */
static const char *string_at(Slice strings, size_t offset)
{
    if (offset >= strings.len || (offset && strings.data[offset - 1]))
        return NULL;
    return memchr(strings.data + offset, '\0', strings.len - offset) ? strings.data + offset : NULL;
}

/* Functions */

unsigned go_table_count(const GoTable *table)
{
    return table->count;
}

static uint64_t entry_of(const GoTable *table, size_t number)
{
    return table->text + field_at(table->functions, 2 * number);
}

static Slice record_of(const GoTable *table, size_t number)
{
    return slice_skip(table->functions, field_at(table->functions, 2 * number + 1));
}

/* A field whose bytes are the kind, the flags, none, and the number of offsets from "gofunc". */
static Slice flags_of(const GoTable *table, Slice record)
{
    return slice_skip(record, (size_t)(RECORD_LINE + table->has_lines) * FIELD);
}

static uint8_t kind_of(const GoTable *table, Slice record)
{
    return (uint8_t)field_at(flags_of(table, record), 0);
}

GoFunction go_table_function(const GoTable *table, unsigned number)
{
    Slice record = record_of(table, number);
    const char *name = string_at(table->names, field_at(record, RECORD_NAME));
    uint32_t flags = field_at(flags_of(table, record), 0) >> 8;
    return (GoFunction){
        .named.name = name ? name : "?",
        .named.line = table->has_lines ? (int)field_at(record, RECORD_LINE) : 0,
        .named.is_wrapper = kind_of(table, record) == table->wrapper_kind,
        .span = { entry_of(table, number), entry_of(table, (size_t)number + 1) },
        .is_outermost = flags & (FLAG_TOP_FRAME | FLAG_WRITES_STACK_POINTER),
        .record = record,
    };
}

bool go_table_find(const GoTable *table, uint64_t address, unsigned *number)
{
    unsigned low = 0, high = table->count;
    if (!span_holds((Span){ entry_of(table, low), entry_of(table, high) }, address))
        return false;
    while (high - low > 1) {
        unsigned middle = low + (high - low) / 2;
        if (entry_of(table, middle) <= address)
            low = middle;
        else
            high = middle;
    }
    *number = low;
    return true;
}

/* Runs */

static uint32_t pcdata_offset(const GoTable *table, Slice record, size_t index)
{
    bool is_there = index < field_at(record, RECORD_COLUMN_COUNT);
    return is_there ? field_at(flags_of(table, record), 1 + index) : 0;
}

static uint32_t column_offset(const GoTable *table, Slice record, GoColumn column)
{
    switch (column) {
    case GO_FRAME_SIZE:
        return field_at(record, RECORD_FRAME_SIZES);
    case GO_FILE:
        return field_at(record, RECORD_FILES);
    case GO_LINE:
        return field_at(record, RECORD_LINES);
    case GO_PREEMPTION:
        return pcdata_offset(table, record, PCDATA_UNSAFE_POINT);
    case GO_INLINED_CALL:
        return pcdata_offset(table, record, PCDATA_INLINE_INDEX);
    }
    return 0;
}

GoRun go_table_runs(const GoTable *table, const GoFunction *function, GoColumn column)
{
    uint32_t offset = column_offset(table, function->record, column);
    return (GoRun){
        .span = { function->span.start, function->span.start },
        .value = -1,
        .rest = slice_skip(table->runs, offset ? offset : table->runs.len),
        .function = function->span,
    };
}

static uint32_t take_varint(Slice *bytes)
{
    uint32_t value = 0;
    for (unsigned shift = 0; bytes->len && shift < 32; shift += 7) {
        uint8_t byte = (uint8_t)bytes->data[0];
        *bytes = slice_skip(*bytes, 1);
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            break;
    }
    return value;
}

/* A run is a change of the value, with its sign in the lowest bit, and then a length. */
bool go_run_next(GoRun *run)
{
    uint32_t change = take_varint(&run->rest);
    if (!change && run->span.end != run->function.start)
        return false;
    uint32_t length = take_varint(&run->rest);
    run->value = (int32_t)((uint32_t)run->value + (change & 1 ? ~(change >> 1) : change >> 1));
    run->span = (Span){ run->span.end, run->span.end + length };
    return (change || length) && run->span.end <= run->function.end;
}

int32_t go_table_value(const GoTable *table, const GoFunction *function, GoColumn column,
                       uint64_t address)
{
    for (GoRun run = go_table_runs(table, function, column); go_run_next(&run);)
        if (span_holds(run.span, address))
            return run.value;
    return -1;
}

const char *go_table_file(const GoTable *table, const GoFunction *function, int32_t file)
{
    size_t index = (size_t)field_at(function->record, RECORD_UNIT) + (uint32_t)file;
    if (file < 0 || index >= table->units.len / FIELD)
        return NULL;
    return string_at(table->files, field_at(table->units, index));
}

/* The check may not be preempted, and comes before the frame is made. */
uint64_t go_table_start(const GoTable *table, const GoFunction *function)
{
    GoRun frameless = go_table_runs(table, function, GO_FRAME_SIZE);
    if (!go_run_next(&frameless) ||
        go_table_value(table, function, GO_FRAME_SIZE, frameless.span.end) <= 0)
        return function->span.start;

    for (GoRun run = go_table_runs(table, function, GO_PREEMPTION);
         go_run_next(&run) && run.span.end < frameless.span.end;)
        if (run.value == UNSAFE_POINT)
            return run.span.end;
    return function->span.start;
}

/* Inlined calls */

static bool find_tree(const GoTable *table, Slice record, Slice *tree)
{
    Slice flags = flags_of(table, record);
    size_t first = 1 + (size_t)field_at(record, RECORD_COLUMN_COUNT);
    uint32_t offset = field_at(flags, first + FUNCDATA_INLINE_TREE);
    *tree = slice_skip(table->trees, offset);
    return field_at(flags, 0) >> 24 > FUNCDATA_INLINE_TREE && offset != UINT32_MAX;
}

bool go_table_inlined_call(const GoTable *table, const GoFunction *function, int32_t index,
                           GoName *named, uint64_t *call)
{
    /* Of runtime.inlinedCall. The offset of the call follows the name. */
    size_t size = (table->has_lines ? 4 : 5) * FIELD, name_field = table->has_lines ? 1 : 3;
    Slice tree;
    if (!find_tree(table, function->record, &tree) || index < 0 || (size_t)index >= tree.len / size)
        return false;

    Slice entry = slice_skip(tree, (size_t)index * size);
    uint32_t name = field_at(entry, name_field);
    *named = (GoName){
        .name = name ? string_at(table->names, name) : NULL,
        .line = table->has_lines ? (int)field_at(entry, 3) : 0,
        .is_wrapper = (uint8_t)entry.data[table->has_lines ? 0 : 2] == table->wrapper_kind,
    };
    *call = function->span.start + field_at(entry, name_field + 1);
    return named->name && span_holds(function->span, *call);
}

static bool trees_make_sense(const GoTable *table)
{
    unsigned tried = 0;
    for (unsigned i = 0; i < table->count && tried < TREES_TRIED; i++) {
        GoFunction function = go_table_function(table, i);
        Slice tree;
        GoName named;
        uint64_t call;
        if (!find_tree(table, function.record, &tree))
            continue;
        if (!go_table_inlined_call(table, &function, 0, &named, &call))
            return false;
        tried++;
    }
    return true;
}

/* Finding the table */

/* From @address to the end of its section. */
static Slice bytes_at(Elf *elf, uint64_t address)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS ||
            !(header.sh_flags & SHF_ALLOC) || address - header.sh_addr >= header.sh_size)
            continue;
        const Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            return slice_skip((Slice){ data->d_buf, data->d_size }, address - header.sh_addr);
    }
    return slice_of("");
}

/* Fills in the pointers in @bytes, which are at @address. lld leaves that to the loader. */
static void relocate(Elf *elf, uint64_t address, GByteArray *bytes)
{
    GElf_Shdr header;
    GElf_Rela each;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; gelf_getrela(data, i, &each); i++) {
            uint64_t offset = each.r_offset - address, value = GUINT64_TO_LE(each.r_addend);
            if (GELF_R_TYPE(each.r_info) == R_X86_64_RELATIVE && offset < bytes->len &&
                bytes->len - offset >= WORD)
                memcpy(bytes->data + offset, &value, WORD);
        }
    }
}

/* NULL unless @module begins with a runtime.moduledata. */
static GoTable *read_module(Elf *elf, Slice module)
{
    uint64_t names = word_at(module, MODULE_NAMES) - word_at(module, MODULE_HEADER);
    if (names <= HEADER_FUNCTIONS * WORD || names > LARGEST_HEADER)
        return NULL;
    Slice header = bytes_at(elf, word_at(module, MODULE_HEADER));
    uint32_t magic = field_at(header, 0);
    if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || word_at(header, HEADER_NAMES) != names)
        return NULL;

    GoTable table = {
        .has_lines = magic == MAGIC_1_20,
        .text = word_at(module, MODULE_TEXT),
        .names = slice_skip(header, names),
        .units = slice_skip(header, word_at(header, HEADER_UNITS)),
        .files = slice_skip(header, word_at(header, HEADER_FILES)),
        .runs = slice_skip(header, word_at(header, HEADER_RUNS)),
        .functions = slice_skip(header, word_at(header, HEADER_FUNCTIONS)),
    };
    uint64_t count = word_at(header, HEADER_FUNCTION_COUNT);
    if (count >= MIN(table.functions.len / (2 * FIELD), INT_MAX))
        return NULL;
    table.count = (unsigned)count;
    for (unsigned i = 0; i < table.count; i++)
        table.wrapper_kind = MAX(table.wrapper_kind, kind_of(&table, record_of(&table, i)));

    for (size_t i = MODULE_EARLIEST_GOFUNC; i <= MODULE_LATEST_GOFUNC; i++) {
        table.trees = bytes_at(elf, word_at(module, i));
        if (trees_make_sense(&table))
            return g_memdup2(&table, sizeof table);
    }
    return NULL;
}

static GoTable *search_section(Elf *elf, uint64_t address)
{
    Slice section = bytes_at(elf, address);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const uint8_t *)section.data, (unsigned)MIN(section.len, INT_MAX));
    relocate(elf, address, bytes);

    GoTable *table = NULL;
    for (Slice rest = { (char *)bytes->data, bytes->len }; rest.len && !table;
         rest = slice_skip(rest, WORD))
        table = read_module(elf, rest);
    return table;
}

/* The table may have neither a symbol nor a section of its own, but the module points at it. */
GoTable *go_table_new(Elf *elf)
{
    static const char *const homes[] = { ".go.module", ".noptrdata", ".data" };
    GoTable *table = NULL;
    GElf_Shdr header;
    for (size_t i = 0; i < G_N_ELEMENTS(homes) && !table; i++)
        if (elf_section_named(elf, homes[i], &header))
            table = search_section(elf, header.sh_addr);
    return table;
}

void go_table_free(GoTable *table)
{
    g_free(table);
}

/* Calls */

/* No other bytes are by chance the opcode and just the distance to @entry. */
uint64_t go_function_return_from(const GoFunction *function, Elf *elf, uint64_t entry)
{
    Span span = function->span;
    Slice code = slice_head(bytes_at(elf, span.start), span.end - span.start);
    for (size_t at = 0; at + 1 + FIELD < code.len; at++) {
        uint64_t next = span.start + at + 1 + FIELD;
        if ((uint8_t)code.data[at] == OPCODE_CALL &&
            field_at(slice_skip(code, at + 1), 0) == (uint32_t)(entry - next))
            return next;
    }
    return 0;
}
