#include "szz/digest.h"

#include "base/idmap.h"
#include "git/blob.h"
#include "git/hunks.h"
#include "git/repo.h"

#define LEAST_NAME_BYTES 3
#define LEAST_LINE_BYTES 8

/* Past this, a change is generated or imported, and only its start is read. */
#define MOST_LINES 20000

/* How far above a hunk its function is looked for. */
#define MOST_FUNCTION_LINES 400

typedef struct {
    uint32_t hash;
    int32_t balance;
    uint32_t old_line, new_line;
} Tally;

typedef struct {
    GArray *all; /* of Tally */
    IdMap *places;
} Tallies;

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

bool name_next(Slice *rest, Slice *name)
{
    const char *at = rest->data, *end = at + rest->len;
    while (at < end) {
        const char *start = at;
        while (at < end && is_name_byte(*at))
            at++;
        if (at - start >= LEAST_NAME_BYTES) {
            *name = (Slice){ start, (size_t)(at - start) };
            *rest = (Slice){ at, (size_t)(end - at) };
            return true;
        }
        at += at < end;
    }
    return false;
}

bool name_stands_out(Slice name)
{
    bool does = memchr(name.data, '_', name.len);
    for (size_t i = 1; i < name.len; i++)
        does |= g_ascii_isupper(name.data[i]) || g_ascii_isdigit(name.data[i]);
    return does;
}

uint32_t print_of_name(Slice name)
{
    return (uint32_t)hash_slice(name) << 1;
}

/* 0 for a line that says too little. */
static uint32_t print_of_line(Slice line)
{
    uint64_t hash = 0;
    size_t length = 0;
    for (size_t i = 0; i < line.len; i++) {
        if (!g_ascii_isspace(line.data[i])) {
            hash = hash_mix(hash, (unsigned char)line.data[i]);
            length++;
        }
    }
    return length < LEAST_LINE_BYTES ? 0 : (uint32_t)hash | 1;
}

static void count(Tallies *tallies, uint32_t hash, uint32_t line, bool is_new)
{
    uint32_t place = idmap_get(tallies->places, hash);
    if (place == ID_NONE) {
        place = tallies->all->len;
        g_array_append_val(tallies->all, (Tally){ hash });
        idmap_set(tallies->places, hash, place);
    }
    Tally *tally = &g_array_index(tallies->all, Tally, place);
    uint32_t *first = is_new ? &tally->new_line : &tally->old_line;
    *first = *first ? *first : line;
    tally->balance += is_new ? 1 : -1;
}

static void count_lines(Tallies *tallies, const Blob *blob, uint32_t first, uint32_t lines,
                        bool is_new)
{
    for (uint32_t line = first; line < first + MIN(lines, MOST_LINES); line++) {
        Slice text = blob_line(blob, line), name;
        uint32_t whole = print_of_line(text);
        if (whole)
            count(tallies, whole, line, is_new);
        while (name_next(&text, &name))
            count(tallies, print_of_name(name), line, is_new);
    }
}

static uint32_t append_prints(GString *out, const GArray *tallies, bool gained)
{
    uint32_t count = 0;
    for (unsigned i = 0; i < tallies->len; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        Print print = { tally->hash, gained ? tally->new_line : tally->old_line };
        if (gained ? tally->balance > 0 : tally->balance < 0) {
            g_string_append_len(out, (const char *)&print, sizeof print);
            count++;
        }
    }
    return count;
}

/* The name before a line's first bracket. */
static Slice name_defined_by(Slice line)
{
    Slice rest = line, head = slice_cut(&rest, '('), name = { 0 };
    if (slice_starts(head, "func ") && head.len == strlen("func ")) { /* Go's receiver */
        slice_cut(&rest, ')');
        return name_defined_by(rest);
    }
    for (Slice next, left = head; head.len < line.len && name_next(&left, &next);)
        name = next;
    return name;
}

/*
 * Prints for the headings of the blocks around @hunk, by indentation alone, since parsing every
 * version of a file would take too long. Nothing above line @floor is read.
 */
static uint32_t append_functions(GString *out, const Blob *blob, const Hunk *hunk, uint32_t floor)
{
    uint32_t count = 0;
    size_t depth = SIZE_MAX;
    for (uint32_t line = hunk->new_start; line > floor; line--) {
        Slice whole = blob_line(blob, line), text = slice_trim_start(whole);
        size_t indent = whole.len - text.len;
        if (!indent && slice_starts(text, "}") && line < hunk->new_start)
            break;
        if (!text.len || !is_name_byte(text.data[0]) || (indent && indent >= depth))
            continue;

        char last = text.data[slice_trim(text).len - 1];
        bool is_heading = (depth != SIZE_MAX || !indent) && last != ';';
        Slice name = is_heading ? name_defined_by(text) : (Slice){ 0 };
        if (name.len) {
            Print print = { print_of_name(name), hunk->new_start };
            g_string_append_len(out, (const char *)&print, sizeof print);
            count++;
        }
        bool is_label = !name.len && !memchr(text.data, ' ', text.len) && last == ':';
        if (is_label)
            continue;
        if (!indent)
            break;
        depth = indent;
    }
    return count;
}

static GString *digest_of(const Hunks *hunks, const Blob *old, const Blob *new)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Tally));
    g_autoptr(IdMap) places = idmap_new();
    Tallies tallies = { all, places };
    Digest head = { 0 };
    for (uint32_t i = 0; !hunks->is_binary && i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        count_lines(&tallies, old, hunk->old_start, hunk->old_count, false);
        count_lines(&tallies, new, hunk->new_start, hunk->new_count, true);
        head.added += hunk->new_count;
        head.removed += hunk->old_count;
    }

    GString *bytes = g_string_set_size(g_string_new(NULL), sizeof head);
    head.gained = append_prints(bytes, all, true);
    head.lost = append_prints(bytes, all, false);
    for (uint32_t i = 0; !hunks->is_binary && old->line_count && i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        uint32_t floor = MAX(hunk->new_start, MOST_FUNCTION_LINES) - MOST_FUNCTION_LINES;
        head.functions +=
            append_functions(bytes, new, hunk, MAX(floor, i ? hunk[-1].new_start : 0));
    }
    memcpy(bytes->str, &head, sizeof head);
    return bytes;
}

const Digest *digest_between(Repo *repo, const Oid *old_oid, const Oid *new_oid, GError **error)
{
    const Digest *known = memo_recall(repo, MEMO_DIGEST, old_oid, new_oid);
    if (known)
        return known;

    g_autoptr(Blob) old = blob_load(repo, old_oid, error);
    g_autoptr(Blob) new = old ? blob_load(repo, new_oid, error) : NULL;
    const Hunks *hunks =
        new ? hunks_of_texts(repo, old_oid, old->text, new_oid, new->text, error) : NULL;
    if (!hunks)
        return NULL;
    g_autoptr(GString) fresh = digest_of(hunks, old, new);
    return memo_remember(repo, MEMO_DIGEST, old_oid, new_oid, slice_of_string(fresh));
}
