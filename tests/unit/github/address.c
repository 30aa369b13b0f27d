#include "github/address.h"

#include "tests/unit/unit.h"

TEST(an_address_names_a_repository_an_issue_a_pull_request_or_a_commit)
{
    static const struct {
        const char *url;
        GithubKind kind;
        const char *id;
    } cases[] = {
        { "https://forge.invalid/o/r.js", GITHUB_REPOSITORY, NULL },
        { "https://forge.invalid/o/r.js.git", GITHUB_REPOSITORY, NULL },
        { "HTTPS://Forge.invalid/o/r.js/issues/?q=1", GITHUB_REPOSITORY, NULL },
        { "https://forge.invalid/o/r.js/issues/12#issuecomment-3", GITHUB_ISSUE, "12" },
        { "https://forge.invalid/o/r.js/pull/7/files", GITHUB_PULL_REQUEST, "7" },
        { "https://forge.invalid/o/r.js/commit/abc1234", GITHUB_COMMIT, "abc1234" },
    };
    for (EACH(row, cases)) {
        g_auto(GithubPlace) place = { 0 };
        ck_assert(github_is_address(row->url) && github_place_parse(row->url, &place, NULL));
        ck_assert_str_eq(place.site, "https://forge.invalid");
        ck_assert_str_eq(place.project, "o/r.js");
        ck_assert_int_eq(place.kind, row->kind);
        ck_assert_pstr_eq(place.id, row->id);
    }
}

TEST(other_addresses_are_refused)
{
    static const char *const urls[] = {
        "https://forge.invalid/o",           "https://forge.invalid/o/r/issues/x",
        "https://forge.invalid/o/r/wiki",    "https://forge.invalid/o/.../issues/1",
        "https://me:word@forge.invalid/o/r", "https://forge.invalid/o/r%2Fx",
    };
    for (EACH(url, urls)) {
        g_auto(GithubPlace) place = { 0 };
        ck_assert_msg(!github_place_parse(*url, &place, NULL), "%s", *url);
    }
    ck_assert(!github_is_address("http:notes.txt") && !github_is_address("report.txt"));
}

TEST(a_site_and_the_base_of_its_api_give_each_other)
{
    static const TextCase cases[] = {
        { "https://github.com", "https://api.github.com" },
        { "https://firm.ghe.com", "https://api.firm.ghe.com" },
        { "https://forge.invalid:8443", "https://forge.invalid:8443/api/v3" },
    };
    for (EACH(row, cases)) {
        assert_new_str_eq(github_base_of_site(row->given), row->expected);
        assert_new_str_eq(github_site_of_base(row->expected), row->given);
    }
}

TEST(only_the_next_link_is_taken)
{
    static const TextCase cases[] = {
        { "</1>; rel=\"prev\", </3?q=a,b>; rel=\"next\", </9>; rel=\"last\"", "/3?q=a,b" },
        { "</3>;rel=next", "/3" },
        { "</3>; title=\"x\"; rel=\"last next\"", "/3" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(github_next_link(row->given), row->expected);
    ck_assert_ptr_null(github_next_link("</next>; rel=\"prev\""));
    ck_assert_ptr_null(github_next_link(NULL));
}
