/* Addresses on GitHub and on Enterprise hosts: what a page's names, and where a host's API is. */
#pragma once

#include "base/error.h"

#define GITHUB_SITE "https://github.com"

typedef enum {
    GITHUB_REPOSITORY,
    GITHUB_ISSUE,
    GITHUB_PULL_REQUEST,
    GITHUB_COMMIT,
} GithubKind;

/* The project and the id hold nothing that needs escaping in an address. */
typedef struct {
    GithubKind kind;
    char *site;    /* "https://github.com" */
    char *project; /* "owner/name" */
    char *id;      /* a number or a hash; NULL for a repository */
} GithubPlace;

/* Whether an operand is meant as a web address, and not as a file. */
bool github_is_address(const char *operand);

/* Fills in an empty @place. An address of anything else is ERROR_USAGE. */
bool github_place_parse(const char *url, GithubPlace *place, GError **error);
void github_place_clear(GithubPlace *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GithubPlace, github_place_clear)

/* The base of the API for @site, an origin; and the site that the API at @base serves. */
char *github_base_of_site(const char *site);
char *github_site_of_base(const char *base);

/* The target of rel="next" in a link header, or NULL. */
char *github_next_link(const char *header);
