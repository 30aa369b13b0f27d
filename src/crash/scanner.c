/*
 * At most one block is open. Its shape sees each line first; a line that it does not claim may open
 * the next block. Claiming a line forgets the recent ones, so no block can reach back into another,
 * and no line is looked back at by more than one.
 */
#include "crash/shape.h"

struct CrashScanner {
    GPtrArray *crashes;
    const Shape *shape; /* of the open block */
    Block *block;       /* or NULL */
    Recent recent;
};

static void free_crash(void *crash)
{
    crash_free(crash);
}

CrashScanner *crash_scanner_new(void)
{
    CrashScanner *scanner = g_new0(CrashScanner, 1);
    scanner->crashes = g_ptr_array_new_with_free_func(free_crash);
    return scanner;
}

void crash_scanner_free(CrashScanner *scanner)
{
    if (!scanner)
        return;
    g_clear_pointer(&scanner->block, block_free);
    g_ptr_array_unref(scanner->crashes);
    g_free(scanner);
}

static void close_block(CrashScanner *scanner)
{
    if (scanner->block && scanner->block->cause)
        g_ptr_array_add(scanner->crashes, block_to_crash(scanner->block, scanner->shape->kind));
    g_clear_pointer(&scanner->block, block_free);
}

static bool continue_block(CrashScanner *scanner, const Line *line)
{
    if (!scanner->block)
        return false;
    LineFit fit = scanner->shape->read(scanner->block, line, &scanner->recent);
    if (fit == LINE_INSIDE)
        scanner->block->last_line = line->number;
    else if (fit == LINE_OUTSIDE || scanner->recent.count >= scanner->shape->patience)
        close_block(scanner);
    return fit == LINE_INSIDE;
}

static bool open_block(CrashScanner *scanner, const Line *line)
{
    const Shape *shape = shape_opened_by(line);
    if (!shape)
        return false;
    close_block(scanner);
    if (scanner->crashes->len < CRASH_MAX_COUNT) {
        scanner->shape = shape;
        scanner->block = block_new(line->number);
        shape->begin(scanner->block, line, &scanner->recent);
    }
    return true;
}

void crash_scanner_feed(CrashScanner *scanner, uint32_t number, Slice line)
{
    Line split = line_split(number, line);
    if (continue_block(scanner, &split) || open_block(scanner, &split))
        scanner->recent.count = 0;
    else
        recent_add(&scanner->recent, number, line);
}

void crash_scanner_add(CrashScanner *scanner, uint32_t number, Crash *crash)
{
    close_block(scanner);
    scanner->recent.count = 0;
    crash->first_line = crash->last_line = crash->cause_line = number;
    if (scanner->crashes->len < CRASH_MAX_COUNT)
        g_ptr_array_add(scanner->crashes, crash);
    else
        crash_free(crash);
}

GPtrArray *crash_scanner_finish(CrashScanner *scanner)
{
    close_block(scanner);
    GPtrArray *crashes = scanner->crashes;
    scanner->crashes = g_ptr_array_new_with_free_func(free_crash);
    scanner->recent.count = 0;
    return crashes;
}
