#include "logs/line_index.h"

#include "base/idmap.h"
#include "base/limits.h"

#include <fcntl.h>
#include <sys/stat.h>

/* A mark is set after so many lines or so many bytes, whichever comes first. */
#define LINES_PER_MARK 32
#define BYTES_PER_MARK 65536

#define GROWTH_BYTES MEGABYTES(4)

/* So much of the start and of the end is compared, to tell a file that grew from another text. */
#define SAMPLE_BYTES 4096

typedef struct {
    uint64_t offset;
    uint32_t line;
} Checkpoint;

struct LineIndex {
    Input *input;
    GArray *marks;
    uint32_t count;
    uint64_t end;
    uint64_t sample;   /* a hash of the first and the last bytes before the end */
    bool is_last_open; /* the last line has no line feed yet */

    /* The lines from one mark to the next, as last read. */
    GString *block;
    uint32_t block_first, block_end;
};

LineIndex *line_index_new(Input *input)
{
    LineIndex *index = g_new0(LineIndex, 1);
    index->input = input_ref(input);
    index->marks = g_array_new(false, false, sizeof(Checkpoint));
    index->block = g_string_new(NULL);
    return index;
}

LineIndex *line_index_copy(const LineIndex *index)
{
    LineIndex *copy = line_index_new(index->input);
    g_array_append_vals(copy->marks, index->marks->data, index->marks->len);
    copy->count = index->count;
    copy->end = index->end;
    copy->sample = index->sample;
    copy->is_last_open = index->is_last_open;
    return copy;
}

void line_index_free(LineIndex *index)
{
    input_unref(index->input);
    g_array_unref(index->marks);
    g_string_free(index->block, true);
    g_free(index);
}

static const Checkpoint *mark_at(const LineIndex *index, unsigned place)
{
    return &g_array_index(index->marks, Checkpoint, place);
}

void line_index_add(LineIndex *index, uint64_t start, uint64_t end, bool is_ended)
{
    const Checkpoint *last = index->count ? mark_at(index, index->marks->len - 1) : NULL;
    if (!index->is_last_open) {
        if (!last || index->count - last->line >= LINES_PER_MARK ||
            start - last->offset >= BYTES_PER_MARK)
            g_array_append_vals(index->marks, &((Checkpoint){ start, index->count }), 1);
        index->count++;
    }
    index->end = end;
    index->is_last_open = !is_ended;
}

static uint64_t take_sample(const LineIndex *index)
{
    char bytes[2 * SAMPLE_BYTES] = { 0 };
    size_t length = (size_t)MIN(index->end, SAMPLE_BYTES);
    input_read(index->input, 0, bytes, length, NULL);
    input_read(index->input, index->end - length, bytes + length, length, NULL);
    return hash_slice((Slice){ bytes, 2 * length });
}

void line_index_seal(LineIndex *index)
{
    index->sample = take_sample(index);
}

static bool is_rewritten(const LineIndex *index)
{
    return index->end && take_sample(index) != index->sample;
}

Growth line_index_grow(LineIndex *index)
{
    uint64_t size = input_size(index->input);
    bool has_shrunk = size < index->end, starts_again = has_shrunk || is_rewritten(index);
    if (size == index->end && !starts_again)
        return GROWTH_NONE;

    index->block_end = 0;
    if (starts_again) {
        g_array_set_size(index->marks, 0);
        index->count = 0;
        index->end = 0;
        index->is_last_open = false;
        return has_shrunk ? GROWTH_SHRANK : GROWTH_REWRITTEN;
    }

    size_t wanted = (size_t)MIN(size - index->end, GROWTH_BYTES);
    g_autofree char *bytes = g_malloc(wanted);
    gssize got = input_read(index->input, index->end, bytes, wanted, NULL);
    for (Slice rest = { bytes, (size_t)MAX(got, 0) }; rest.len;) {
        size_t before = rest.len, length = slice_cut(&rest, '\n').len;
        line_index_add(index, index->end, index->end + (before - rest.len), length < before);
    }
    line_index_seal(index);
    return got > 0 && index->end < size ? GROWTH_MORE : GROWTH_SOME;
}

/* An unpacked copy has no name either, but only such a copy is open for writing. */
static bool is_deleted(const Input *input)
{
    struct stat status;
    return input->path && fstat(input->fd, &status) == 0 && status.st_nlink == 0 &&
           (fcntl(input->fd, F_GETFL) & O_ACCMODE) == O_RDONLY;
}

bool line_index_has_moved(const LineIndex *index)
{
    const Input *input = index->input;
    return (input_is_replaced(input) || is_deleted(input)) &&
           g_file_test(input->path, G_FILE_TEST_IS_REGULAR);
}

bool line_index_is_stale(const LineIndex *index)
{
    return input_size(index->input) != index->end || is_rewritten(index) ||
           line_index_has_moved(index);
}

uint32_t line_index_count(const LineIndex *index)
{
    return index->count;
}

static void read_block(LineIndex *index, uint32_t line)
{
    unsigned low = 0, high = index->marks->len;
    while (high - low > 1) {
        unsigned middle = low + (high - low) / 2;
        *(mark_at(index, middle)->line <= line ? &low : &high) = middle;
    }

    Checkpoint mark = *mark_at(index, low);
    Checkpoint next =
        high < index->marks->len ? *mark_at(index, high) : (Checkpoint){ index->end, index->count };
    g_string_set_size(index->block, (size_t)MIN(next.offset - mark.offset,
                                                BYTES_PER_MARK + LIMIT_LOG_LINE_BYTES));
    gssize got = input_read(index->input, mark.offset, index->block->str, index->block->len, NULL);
    g_string_truncate(index->block, (size_t)MAX(got, 0));
    index->block_first = mark.line;
    index->block_end = next.line;
}

Slice line_index_get(LineIndex *index, uint32_t line)
{
    if (line >= index->count)
        return (Slice){ NULL, 0 };
    if (line < index->block_first || line >= index->block_end)
        read_block(index, line);

    Slice rest = slice_of_string(index->block);
    for (uint32_t at = index->block_first; at < line; at++)
        slice_cut(&rest, '\n');
    return rest.len ? slice_head(slice_cut(&rest, '\n'), LIMIT_LOG_LINE_BYTES) : (Slice){ NULL, 0 };
}
