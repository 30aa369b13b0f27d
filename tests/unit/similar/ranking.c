#include "similar/ranking.h"

#include "tests/unit/unit.h"

static Bug *add_match(GPtrArray *matches, const char *key, double text, BugState state)
{
    Bug *bug = g_new(Bug, 1);
    *bug = (Bug){ .key = g_strdup(key), .title = g_strdup(key), .state = state };
    Match *match = match_new(bug, "corpus");
    match->text = match->score = text;
    g_ptr_array_add(matches, match);
    return bug;
}

static char *rank(GPtrArray *matches, const char *ranking, const Subject *subject)
{
    ck_assert(matches_rank(matches, similar_ranking_find(ranking), subject, NULL, NULL));
    GString *keys = g_string_new(NULL);
    for (unsigned i = 0; i < matches->len; i++)
        g_string_append(keys, ((Match *)matches->pdata[i])->bug->key);
    return g_string_free(keys, false);
}

TEST(being_fixed_settles_only_near_ties)
{
    g_autoptr(GPtrArray) matches = matches_new();
    add_match(matches, "a", 0.9, BUG_OPEN);
    add_match(matches, "b", 0.8, BUG_CLOSED);
    add_match(matches, "c", 0.799, BUG_FIXED)->comments = 50;
    assert_new_str_eq(rank(matches, "auto", &(Subject){ 0 }), "acb");
}

TEST(crossfix_weighs_length_and_comments_but_neither_text_nor_a_fix)
{
    g_autoptr(GPtrArray) matches = matches_new();
    add_match(matches, "a", 0.9, BUG_CLOSED);
    add_match(matches, "b", 0.8, BUG_FIXED);
    Bug *full = add_match(matches, "c", 0.1, BUG_CLOSED);
    full->comments = 50;
    full->body = g_strnfill(2000, ' ');
    for (size_t i = 0; i < 2000; i += 2)
        full->body[i] = 'w';
    assert_new_str_eq(rank(matches, "crossfix", &(Subject){ 0 }), "cab");
    ck_assert_double_eq_tol(((Match *)matches->pdata[0])->score, 0.0714 + 0.1428, 0.0002);
}

static BugDetails *count_fetch(Bug *bug G_GNUC_UNUSED, void *count, Job *job G_GNUC_UNUSED)
{
    ++*(int *)count;
    return NULL;
}

TEST(details_are_fetched_for_the_first_ten)
{
    g_autoptr(GPtrArray) matches = matches_new();
    for (int i = 0; i < 30; i++)
        add_match(matches, "", 0.5, BUG_FIXED);
    int count = 0;
    g_free(rank(matches, "auto", &(Subject){ .fetch = count_fetch, .data = &count }));
    ck_assert_int_eq(count, 10);
}

TEST(a_repository_that_is_gone_is_only_a_notice)
{
    g_autoptr(GPtrArray) matches = matches_new();
    Bug *bug = add_match(matches, "a", 0.5, BUG_FIXED);
    bug->fix_commit = g_strnfill(OID_HEX_SIZE, 'a');
    bug->fix_folder = g_strdup("/dev/null/gone");
    g_autoptr(Job) job = job_new(NULL, NULL);
    ck_assert(matches_rank(matches, similar_ranking_at(0), &(Subject){ 0 }, job, NULL));
    g_autoptr(GPtrArray) notices = job_take_notices(job);
    ck_assert_uint_eq(notices->len, 1);
    ck_assert_ptr_nonnull(strstr(notices->pdata[0], bug->fix_folder));
}
