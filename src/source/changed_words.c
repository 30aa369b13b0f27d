/*
 * Two lines are compared by their longest common subsequence of words, in which a word weighs as
 * much as it is long, so that shared names count for more than shared brackets. Each removed line
 * takes the most alike of the next few added lines, unless the line after it is more alike still.
 * The limits keep the time linear in the size of the change.
 */
#include "source/changed_words.h"

#define MOST_WORDS 96
#define MOST_BYTES 2000
#define REACH 8

/* In lines less alike than this, nearly everything would be marked. */
#define LEAST_LIKENESS 0.4

typedef struct {
    Slice line;
    Slice words[MOST_WORDS];
    unsigned count; /* 0 for a line that is too long */
    size_t bytes;
} Words;

/* The weight that two lines share, from each pair of their words on. */
typedef uint16_t Shared[MOST_WORDS + 1][MOST_WORDS + 1];

static bool is_in_name(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static void split(Slice line, Words *out)
{
    out->line = line;
    out->count = 0;
    out->bytes = 0;
    for (Slice rest = slice_trim(line); rest.len;) {
        if (out->count == MOST_WORDS || line.len > MOST_BYTES) {
            out->count = 0;
            return;
        }
        size_t length = 1;
        while (is_in_name(rest.data[0]) && length < rest.len && is_in_name(rest.data[length]))
            length++;
        out->words[out->count++] = slice_head(rest, length);
        out->bytes += length;
        rest = slice_trim_start(slice_skip(rest, length));
    }
}

static void compare(const Words *old, const Words *new, Shared shared)
{
    for (unsigned j = 0; j <= new->count; j++)
        shared[old->count][j] = 0;
    for (unsigned i = old->count; i--;) {
        shared[i][new->count] = 0;
        for (unsigned j = new->count; j--;) {
            if (slice_equal(old->words[i], new->words[j]))
                shared[i][j] = (uint16_t)(shared[i + 1][j + 1] + old->words[i].len);
            else
                shared[i][j] = MAX(shared[i + 1][j], shared[i][j + 1]);
        }
    }
}

/* From 0 to 1. */
static double likeness(const Words *one, Slice line)
{
    Words other;
    split(line, &other);
    if (!one->count || !other.count)
        return 0;

    Shared shared;
    compare(one, &other, shared);
    return 2.0 * shared[0][0] / (double)(one->bytes + other.bytes);
}

static void add_word(GArray *spans, uint32_t line, const Words *words, unsigned index)
{
    uint32_t start = (uint32_t)(words->words[index].data - words->line.data);
    WordSpan span = { line, start, start + (uint32_t)words->words[index].len };
    WordSpan *last = spans->len ? &g_array_index(spans, WordSpan, spans->len - 1) : NULL;
    if (last && last->line == line &&
        !slice_trim((Slice){ words->line.data + last->end, start - last->end }).len)
        last->end = span.end;
    else
        g_array_append_val(spans, span);
}

static void mark_pair(const Slice *lines, uint32_t from, uint32_t to, GArray *removed,
                      GArray *added)
{
    Words old, new;
    Shared shared;
    split(lines[from], &old);
    split(lines[to], &new);
    compare(&old, &new, shared);

    for (unsigned i = 0, j = 0; i < old.count || j < new.count;) {
        bool has_both = i < old.count && j < new.count;
        if (has_both && slice_equal(old.words[i], new.words[j])) {
            i++;
            j++;
        } else if (has_both ? shared[i + 1][j] >= shared[i][j + 1] : i < old.count) {
            add_word(removed, from, &old, i++);
        } else {
            add_word(added, to, &new, j++);
        }
    }
}

/* The line from @first to @end that replaces line @from, or @end. */
static uint32_t find_partner(const Slice *lines, uint32_t from, uint32_t removed, uint32_t first,
                             uint32_t end)
{
    Words words;
    split(lines[from], &words);
    uint32_t partner = end;
    double best = 0;
    for (uint32_t to = first; to < MIN(end, first + REACH) && best < 1; to++) {
        double share = likeness(&words, lines[to]);
        if (share >= LEAST_LIKENESS && share > best) {
            best = share;
            partner = to;
        }
    }
    if (partner == end || from + 1 == removed)
        return partner;

    split(lines[from + 1], &words);
    return likeness(&words, lines[partner]) > best ? end : partner;
}

GArray *changed_words(const Slice *lines, uint32_t removed, uint32_t added)
{
    GArray *spans = g_array_new(false, false, sizeof(WordSpan));
    g_autoptr(GArray) later = g_array_new(false, false, sizeof(WordSpan));
    uint32_t first = removed, end = removed + added;
    for (uint32_t from = 0; from < removed && first < end; from++) {
        uint32_t to = find_partner(lines, from, removed, first, end);
        if (to < end) {
            mark_pair(lines, from, to, spans, later);
            first = to + 1;
        }
    }
    return g_array_append_vals(spans, later->data, later->len);
}
