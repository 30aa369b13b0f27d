#include "szz/assist_reply.h"

#include "base/pattern.h"

/* An answer comes last, and this much is searched once for every file of the project. */
#define MOST_ANSWER_BYTES ((size_t)8192)

/* A shorter line, such as a brace, is no quotation. */
#define LEAST_QUOTED_BYTES 6

#define REASONING_TAG "(?:think|thinking|thought|reasoning)"

/* What a name is made of, besides letters and digits, and what may lead up to it. */
typedef struct {
    const char *marks;
    const char *prefixes[4];
} Spelling;

static const Spelling path_spelling = { "_-./\\~", { "./", "a/", "b/" } };
static const Spelling name_spelling = { "_$" };

/* What follows the last match of @source in @text, or all of it. */
static Slice after_last(const char *source, Slice text)
{
    g_autoptr(Pattern) pattern = pattern_builtin(source);
    size_t end = 0;
    while (pattern_find(pattern, text, end)) {
        Slice match = pattern_group(pattern, 0);
        end = (size_t)(match.data - text.data) + match.len;
    }
    return slice_skip(text, end);
}

/* The reply without its reasoning, finished or not, or what leads up to a marked answer. */
static Slice answer_in(const char *reply)
{
    Slice text =
        after_last("(?i)</" REASONING_TAG ">|\\[/think]|<\\|channel\\|>final", slice_of(reply));
    g_autoptr(Pattern) opening = pattern_builtin("(?i)<" REASONING_TAG ">|\\[think]");
    if (pattern_find(opening, text, 0))
        text.len = (size_t)(pattern_group(opening, 0).data - text.data);

    text = slice_skip(text, text.len - MIN(text.len, MOST_ANSWER_BYTES));
    return after_last("(?i)\\banswer[*\"]{0,2}:", text);
}

static bool is_part(char byte, const Spelling *spelling)
{
    return g_ascii_isalnum(byte) || strchr(spelling->marks, byte);
}

/* The byte before the name at @at and its prefix: "./src/a.c" names src/a.c, "../src/a.c" not. */
static char byte_before(Slice text, size_t at, const Spelling *spelling)
{
    for (const char *const *prefix = spelling->prefixes; *prefix; prefix++) {
        size_t length = strlen(*prefix);
        if (at >= length && slice_starts(slice_skip(text, at - length), *prefix)) {
            at -= length;
            break;
        }
    }
    return *(at ? &text.data[at - 1] : " ");
}

static bool ends_name(Slice rest, const Spelling *spelling)
{
    rest = slice_skip(rest, slice_starts(rest, "."));
    return !rest.len || !is_part(rest.data[0], spelling);
}

/*
 * How late @text mentions @name; SIZE_MAX for never. A function may be called "read" or "line", so
 * a mention in backticks counts as earlier than any in prose.
 */
static size_t lateness(Slice text, const char *name, const Spelling *spelling)
{
    size_t best = SIZE_MAX, length = strlen(name);
    const char *found;
    for (size_t at = 0; length && (found = memmem(text.data + at, text.len - at, name, length));
         at++) {
        at = (size_t)(found - text.data);
        char before = byte_before(text, at, spelling);
        if (!is_part(before, spelling) && ends_name(slice_skip(text, at + length), spelling))
            best = MIN(best, before == '`' ? at : text.len + at);
    }
    return best;
}

/* Of two that start together, such as "read" and "read me.txt", the longer is meant. */
static const char *first_mentioned(Slice text, const GPtrArray *names, const Spelling *spelling)
{
    const char *first = NULL;
    size_t least = SIZE_MAX;
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        size_t late = lateness(text, name, spelling);
        if (late < least || (first && late == least && strlen(name) > strlen(first))) {
            first = name;
            least = late;
        }
    }
    return first;
}

const char *reply_choose_name(const char *reply, const GPtrArray *names)
{
    return first_mentioned(answer_in(reply), names, &name_spelling);
}

const char *reply_choose_path(const char *reply, const GPtrArray *paths)
{
    Slice answer = answer_in(reply);
    const char *chosen = first_mentioned(answer, paths, &path_spelling);
    if (chosen)
        return chosen;

    /* A base name that several files share stands for NULL. One without a dot may be any word. */
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    for (unsigned i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i], *slash = strrchr(path, '/');
        if (!slash || !strchr(slash, '.'))
            continue;
        bool is_shared = g_hash_table_contains(owners, slash + 1);
        g_hash_table_insert(owners, slash + 1, is_shared ? NULL : path);
        g_ptr_array_add(bases, slash + 1);
    }
    const char *base = first_mentioned(answer, bases, &path_spelling);
    return base ? g_hash_table_lookup(owners, base) : NULL;
}

static void choose_range(GArray *chosen, const GArray *shown, uint64_t first, uint64_t last)
{
    for (unsigned i = 0; i < shown->len && chosen->len < MOST_CHOSEN_LINES; i++) {
        const ShownLine *line = &g_array_index(shown, ShownLine, i);
        if (line->number < first || line->number > last || !slice_trim(slice_of(line->text)).len)
            continue;

        unsigned place = 0;
        while (place < chosen->len && g_array_index(chosen, uint32_t, place) < line->number)
            place++;
        if (place == chosen->len || g_array_index(chosen, uint32_t, place) != line->number)
            g_array_insert_val(chosen, place, line->number);
    }
}

/* Whether @row is a line of the code. It is only chosen if no other line reads the same. */
static bool choose_quoted(GArray *chosen, const GArray *shown, Slice row)
{
    unsigned count = 0;
    uint32_t number = 0;
    for (unsigned i = 0; row.len >= LEAST_QUOTED_BYTES && i < shown->len; i++) {
        const ShownLine *line = &g_array_index(shown, ShownLine, i);
        if (slice_equal(row, slice_trim(slice_of(line->text)))) {
            number = line->number;
            count++;
        }
    }
    if (count == 1)
        choose_range(chosen, shown, number, number);
    return count > 0;
}

/* Group 1 is a line's number, and group 2 the end of a range. The other matches are passed over. */
static const char numbers_source[] =
    "(?|"
    /* A row of the listing, echoed: the numbers in its code are no lines. */
    "^(\\d{1,9}) ?[:|].*"
    /* The number of a list's item, and a span of code. */
    "|^\\d+[.)] (?=\\S)|`[^`]*[A-Za-z][^`]*`"
    "|(?<![\\w.-])L?(\\d{1,9})(?: ?(?:-|\xe2\x80\x93|\\.\\.|to|through) "
    "?L?(\\d{1,9}))?(?!\\w|\\.\\d)"
    ")";

static void choose_numbered(GArray *chosen, const GArray *shown, Pattern *numbers, Slice row)
{
    for (size_t from = 0; pattern_find(numbers, row, from);) {
        Slice match = pattern_group(numbers, 0);
        Slice first = pattern_group(numbers, 1), last = pattern_group(numbers, 2);
        from = (size_t)(match.data - row.data) + match.len;
        if (first.data)
            choose_range(chosen, shown, g_ascii_strtoull(first.data, NULL, 10),
                         g_ascii_strtoull(last.data ? last.data : first.data, NULL, 10));
    }
}

GArray *reply_choose_lines(const char *reply, const GArray *shown)
{
    GArray *chosen = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(Pattern) numbers = pattern_builtin(numbers_source);
    for (Slice rest = answer_in(reply); rest.len;) {
        Slice row = slice_trim(slice_cut(&rest, '\n'));
        if (!choose_quoted(chosen, shown, row))
            choose_numbered(chosen, shown, numbers, row);
    }
    return chosen;
}
