/*
 * Has what Go 1.20 would write for runtime.main and main.main, with main.area inlined in that. The
 * smallest real Go program is a hundred times too large to be a seed.
 */
#include <stddef.h>
#include <stdint.h>

#define NAMES "\0runtime.main\0main.main\0main.area[int]"
#define FILES "\0/go/src/runtime/proc.go\0example.org/shop/main.go"

/* Each function has 32 bytes. The second begins with a call of the first. */
__asm__(".text\n.globl main\nmain: .fill 32, 1, 0x90\ncall main\n.fill 27, 1, 0x90");
extern const char main[];

/* Pairs of a change of the value and a length. */
typedef struct {
    uint8_t none, frame[5], first_file[3], second_file[3], line[3], preemption[5], inlined[7];
} Runs;

typedef struct {
    uint32_t entry, name, arguments, deferred, frame, file, line, column_count, unit, start_line;
    uint8_t kind, flags, padding, data_count;
    uint32_t columns[3], data[4];
} Record;

typedef struct {
    uint32_t places[6];
    Record records[2];
} Functions;

typedef struct {
    uint64_t magic, function_count, file_count, text, offsets[5];
    char names[sizeof NAMES];
    uint32_t units[2];
    char files[sizeof FILES];
    Runs runs;
    Functions functions;
} Table;

#define RUN(member) offsetof(Runs, member)

static const Table table = {
    .magic = 0xfffffff1,
    .function_count = 2,
    .offsets = { offsetof(Table, names), offsetof(Table, units), offsetof(Table, files),
                 offsetof(Table, runs), offsetof(Table, functions) },
    .names = NAMES,
    .units = { 1, 25 },
    .files = FILES,
    .runs = { 0, { 2, 8, 32, 24 }, { 2, 32 }, { 4, 32 }, { 20, 32 }, { 1, 6, 2, 26 },
              { 0, 12, 2, 8, 1, 12 } },
    .functions.places = { 0, offsetof(Functions, records[0]), 32, offsetof(Functions, records[1]),
                          64 },
    .functions.records = {
        { .name = 1, .frame = RUN(frame), .file = RUN(first_file), .line = RUN(line), .kind = 9 },
        { .name = 14, .frame = RUN(frame), .file = RUN(second_file), .line = RUN(line),
          .column_count = 3, .start_line = 8, .data_count = 4,
          .columns = { RUN(preemption), 0, RUN(inlined) } },
    },
};

/* The kind, the name, the place of the call and the line. */
static const uint32_t inlined_calls[] = { 0, 24, 2, 3 };

__attribute__((section(".noptrdata")))
const void *module[49] = { [0] = &table, [1] = table.names, [22] = main, [40] = inlined_calls };

__attribute__((section(".go.buildinfo"))) const char build[] = "go1.20";
