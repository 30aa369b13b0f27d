/* The same bytes as a list of fixes, as a commit's message and as a language model's reply. */
#include "similar/history_message.h"
#include "szz/assist_reply.h"
#include "szz/blind.h"
#include "szz/fix_list.h"
#include "szz/sentences.h"
#include "szz/trailers.h"
#include "tests/fuzz/fuzz.h"

static void read_list(Slice bytes)
{
    g_autoptr(Input) input = fuzz_input("fixes", bytes);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) fixes = fix_list_read(input, &error);
    g_assert(!fixes != !error);
    for (unsigned i = 0; fixes && i < fixes->len; i++) {
        const ListedFix *fix = fixes->pdata[i];
        g_assert(fix->given ? json_is_object(fix->given) : *fix->revision != '\0');
        g_assert(g_utf8_validate(fix->revision, -1, NULL));
        g_assert(!fix->is_uncommitted || !*fix->revision);

        int64_t before;
        listed_fix_date_limit(fix, NULL, &before, NULL);
        g_ptr_array_unref(listed_fix_origins(fix));
    }
}

/* Takes @hashes, which are hexadecimal and lie within @message. */
static void check_hashes(GArray *hashes, Slice message)
{
    for (unsigned i = 0; i < hashes->len; i++) {
        Slice hash = g_array_index(hashes, Slice, i);
        g_assert(hash.len >= 7 && hash.len <= 40);
        g_assert(hash.data >= message.data && hash.data + hash.len <= message.data + message.len);
        for (size_t at = 0; at < hash.len; at++)
            g_assert(g_ascii_isxdigit(hash.data[at]));
    }
    g_array_unref(hashes);
}

static void check_issue(const char *project, const char *number, void *data G_GNUC_UNUSED)
{
    g_assert(!project || *project);
    g_assert(g_ascii_isdigit(number[strlen(number) - 1]));
}

static void read_message(char *message)
{
    g_free(message_blind(message));
    g_free(message_blind_phrases(message));

    Slice rest = slice_of(message);
    g_autofree char *subject = slice_dup(slice_cut(&rest, '\n'));
    CommitInfo commit = { .subject = subject, .message = message };
    g_autoptr(MessageReader) reader = message_reader_new();
    g_free(message_body(reader, &commit));
    message_find_fixed(reader, &commit, check_issue, NULL);
}

/* Whatever it says, only what the model was offered is chosen. */
static void read_reply(const char *reply)
{
    static const char *const offered[] = { "src/parse.c", "lib/parse.c", "src/main.c", "read" };
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(offered); i++)
        g_ptr_array_add(names, (char *)offered[i]);
    const char *path = reply_choose_path(reply, names), *name = reply_choose_name(reply, names);
    g_assert(!path || g_ptr_array_find(names, path, NULL));
    g_assert(!name || g_ptr_array_find(names, name, NULL));

    g_autoptr(GArray) shown = g_array_new(false, false, sizeof(ShownLine));
    for (uint32_t number = 10; number < 50; number++)
        g_array_append_vals(shown, &(ShownLine){ number, number == 12 ? "return size;" : "}" }, 1);
    g_autoptr(GArray) lines = reply_choose_lines(reply, shown);
    g_assert(lines->len <= MOST_CHOSEN_LINES);
    for (uint32_t i = 0, last = 9; i < lines->len; last = g_array_index(lines, uint32_t, i++))
        g_assert(g_array_index(lines, uint32_t, i) > last &&
                 g_array_index(lines, uint32_t, i) < 50);
}

FUZZ(bytes)
{
    read_list(bytes);
    check_hashes(trailers_find_hashes(bytes), bytes);
    check_hashes(sentences_find_hashes(bytes), bytes);
    sentences_tell_of_fix(bytes);

    g_autofree char *text = slice_dup(bytes);
    read_message(text);
    read_reply(text);
}
