/*
 * GitHub for similar and index: which host and token the command line and the environment name, and
 * how much is asked of it. A Remote belongs to one thread.
 */
#pragma once

#include "app/command.h"
#include "github/address.h"
#include "report/index_report.h"
#include "similar/bug_search.h"
#include "similar/corpus.h"

typedef struct Remote Remote;

/*
 * It borrows @request, and never sends anything unless that itself has --github or an address. It
 * speaks to the host of the address or, without one, to the usual host.
 */
Remote *remote_new(App *app, const Request *request, GError **error);
void remote_free(Remote *remote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remote, remote_free)

/* The issue or pull request that the request names by its address. */
bool remote_has_report(const Remote *remote);
Bug *remote_read_report(Remote *remote, Job *job, GError **error);

/*
 * With --github, lends @question the hits and a way to fetch their details. Only being cancelled
 * fails here; after any other failure nothing more is sent, and remote_conclude() tells of it.
 */
bool remote_search(Remote *remote, SimilarQuestion *question, const char *project, Job *job,
                   GError **error);

/* Marks @answer if GitHub failed. With no match to show, that failure is the command's. */
bool remote_conclude(const Remote *remote, Answer *answer, Job *job, GError **error);

/* The name in the corpus of the repository that @operand names, by its address or as OWNER/NAME. */
char *github_source_name(const char *operand, GError **error);

/* Pulls that repository's issues into @corpus, and fills in @result if that succeeds. */
bool github_index(App *app, const Request *request, const char *operand, Corpus *corpus,
                  SourceResult *result, Job *job, GError **error);
