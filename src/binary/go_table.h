/*
 * The table of functions that a Go program keeps for its own stack traces, even when stripped.
 * Reads those of Go 1.18 and later. It borrows the file, and belongs to one thread.
 */
#pragma once

#include "base/slice.h"
#include "binary/span.h"

#include <gelf.h>

typedef struct GoTable GoTable;

/* NULL if @elf has none that can be read. */
GoTable *go_table_new(Elf *elf);
void go_table_free(GoTable *table);

/* A function, or a call that is inlined in one. */
typedef struct {
    const char *name;
    int line;        /* where it is declared; 0 before Go 1.20 */
    bool is_wrapper; /* the compiler wrote it */
} GoName;

typedef struct {
    GoName named;
    Span span;
    bool is_outermost; /* a stack begins with it, or it switches to another */
    Slice record;
} GoFunction;

/* Functions are numbered by address. */
unsigned go_table_count(const GoTable *table);
GoFunction go_table_function(const GoTable *table, unsigned number);
bool go_table_find(const GoTable *table, uint64_t address, unsigned *number);

/* What the table tells of each instruction of a function. */
typedef enum {
    GO_FRAME_SIZE, /* how far above the stack pointer the return address is */
    GO_FILE,       /* for go_table_file() */
    GO_LINE,
    GO_PREEMPTION,
    GO_INLINED_CALL, /* for go_table_inlined_call(); -1 in the function's own code */
} GoColumn;

/* Instructions that share a value. Each run begins where an instruction does. */
typedef struct {
    Span span;
    int32_t value;
    Slice rest;
    Span function;
} GoRun;

/* Is before the first run, to which go_run_next() moves it. */
GoRun go_table_runs(const GoTable *table, const GoFunction *function, GoColumn column);
bool go_run_next(GoRun *run);

/* -1 if the table does not tell. */
int32_t go_table_value(const GoTable *table, const GoFunction *function, GoColumn column,
                       uint64_t address);

/* The name of a source, or NULL. Each has one pointer. */
const char *go_table_file(const GoTable *table, const GoFunction *function, int32_t file);

/* *@call becomes an instruction of the code in which it is inlined. */
bool go_table_inlined_call(const GoTable *table, const GoFunction *function, int32_t index,
                           GoName *named, uint64_t *call);

/*
 * The instruction after the check for room on the stack, where registers and stack are still those
 * of the entry. A call reaches it once, whereas the entry is run again when the stack has grown.
 */
uint64_t go_table_start(const GoTable *table, const GoFunction *function);

/* The instruction after the first call in @function that goes to @entry; or 0. */
uint64_t go_function_return_from(const GoFunction *function, Elf *elf, uint64_t entry);
