/* The same bytes as a dump of issues, as a report to search for, and as queries to measure by. */
#include "dumps/dump.h"
#include "eval/retrieval.h"
#include "github/search.h"
#include "similar/ladder.h"
#include "similar/query.h"
#include "tests/fuzz/fuzz.h"

static bool check_bug(const Bug *bug, void *count, GError **error G_GNUC_UNUSED)
{
    const char *const texts[] = { bug->key,  bug->url,        bug->project, bug->number, bug->title,
                                  bug->body, bug->discussion, bug->labels,  bug->fix_url };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert(!texts[i] || g_utf8_validate(texts[i], -1, NULL));
    g_assert(bug->key && bug->title);
    g_assert(!bug->url || g_str_has_prefix(bug->url, "http"));
    g_assert(!bug->fix_url || g_str_has_prefix(bug->fix_url, "http"));
    g_assert(!bug->fix_commit || bug->state == BUG_FIXED);
    ++*(size_t *)count;
    return true;
}

static void read_dump(Input *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Dump) dump = dump_open(input, NULL, &error);
    size_t count = 0;
    bool is_read = dump && dump_read(dump, check_bug, &count, NULL, &error);
    g_assert(is_read == !error);
    g_assert(!is_read ||
             (count + dump_skipped(dump) == 0) == g_str_equal(dump_kind(dump), "empty"));
}

/* Nothing in a term or a search's word can be read as syntax. */
static void check_plain(Slice text, const char *marks)
{
    for (size_t i = 0; i < text.len; i++)
        g_assert(g_ascii_isalnum(text.data[i]) || text.data[i] & 0x80 ||
                 (text.data[i] && strchr(marks, text.data[i])));
}

static void read_report(Input *input)
{
    g_autoptr(Report) report = report_read(input, NULL);
    if (!report)
        return;

    g_autoptr(Query) query = query_new(report);
    for (unsigned i = 0; i < query->terms->len; i++)
        check_plain(query_term(query, i)->term, ".");

    g_autoptr(GPtrArray) ladder = ladder_build(report->title, report->body, report->cause, "a-b.c");
    for (unsigned i = 0; i < ladder->len; i++)
        for (char **word = ((const Rung *)ladder->pdata[i])->words; *word; word++)
            check_plain(slice_of(*word), "_.'");

    g_autofree char *search = github_query_all(report->body);
    g_assert(!search || (g_utf8_strlen(search, -1) <= GITHUB_QUERY_CHARACTERS &&
                         !strpbrk(search, ":\"()\n") && !strstr(search, " -")));
}

FUZZ(bytes)
{
    g_autoptr(Input) input = fuzz_input("dump", bytes);
    read_dump(input);
    read_report(input);

    g_autoptr(GPtrArray) queries = known_queries_read(input, NULL);
    g_assert(!queries || ((const KnownQuery *)queries->pdata[0])->relevant->len);
}
