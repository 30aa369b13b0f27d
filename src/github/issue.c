#include "github/issue.h"

#include "base/pattern.h"
#include "dumps/shape.h"

/* Of a hundred events each. */
#define MOST_TIMELINE_PAGES 5

/* GitHub's own keywords, and the three ways to name an issue after one. */
#define CLAIM                                                                                      \
    "(?i)\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\\s+"                                       \
    "(?|([\\w.-]+/[\\w.-]+)?#|https?://[^/\\s]+/([\\w.-]+/[\\w.-]+)/issues/)(\\d+)\\b"

static Bug *bug_of(const json_t *object, GError **error)
{
    g_autoptr(Bug) bug = g_new0(Bug, 1);
    dump_read_github(object, bug);
    if (!bug->title || !bug->url) {
        error_set(error, ERROR_FAILED, "it lacks an issue's title or address");
        return NULL;
    }
    if (!bug->key)
        bug->key = g_strdup(bug->url);
    dump_tidy(bug->body);
    return g_steal_pointer(&bug);
}

Bug *github_bug_of(const json_t *object, Job *job)
{
    g_autoptr(GError) error = NULL;
    Bug *bug = bug_of(object, &error);
    if (!bug)
        job_notice(job, "a record from GitHub is skipped: %s", error->message);
    return bug;
}

Bug *github_read_issue(Github *github, const GithubPlace *place, Job *job, GError **error)
{
    g_autofree char *address = g_strdup_printf("/repos/%s/issues/%s", place->project, place->id);
    g_autoptr(json_t) object = github_get_json(github, &(GithubRequest){ .address = address },
                                               JSON_OBJECT, NULL, job, error);
    return object ? bug_of(object, error) : NULL;
}

/* What the events so far say of an issue. */
typedef struct {
    const GithubPlace *place;
    GString *discussion;
    char *commit, *fix_url;
    bool is_declined; /* closed as a duplicate, or as not planned */
} Story;

static void forget_fix(Story *story)
{
    g_clear_pointer(&story->commit, g_free);
    g_clear_pointer(&story->fix_url, g_free);
}

static void story_clear(Story *story)
{
    forget_fix(story);
    g_string_free(story->discussion, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Story, story_clear)

static void note_closing(Story *story, const json_t *event)
{
    const char *reason = json_get_text(event, "state_reason");
    story->is_declined = g_str_equal(reason, "not_planned") || g_str_equal(reason, "duplicate");

    const char *commit = json_get_text(event, "commit_id");
    g_autoptr(Pattern) hash = pattern_builtin("^[0-9a-f]{40,64}\\z");
    if (!pattern_find(hash, slice_of(commit), 0))
        return;

    /* A commit may close an issue of another repository. */
    g_autoptr(Pattern) home = pattern_builtin("/repos/([\\w.-]+/[\\w.-]+)/commits/");
    g_autofree char *project = pattern_find(home, slice_of(json_get_text(event, "commit_url")), 0)
                                   ? slice_dup(pattern_group(home, 1))
                                   : g_strdup(story->place->project);
    forget_fix(story);
    story->commit = g_strdup(commit);
    story->fix_url = g_strdup_printf("%s/%s/commit/%s", story->place->site, project, commit);
}

/* Whether @text, written in the project @home, says that it fixes @issue. */
static bool claims_to_fix(Slice text, const char *home, const GithubPlace *issue)
{
    g_autoptr(Pattern) claim = pattern_builtin(CLAIM);
    for (size_t from = 0; pattern_find(claim, text, from);) {
        Slice project = pattern_group(claim, 1), number = pattern_group(claim, 2);
        if (slice_is(number, issue->id) &&
            slice_is_nocase(project.data ? project : slice_of(home), issue->project))
            return true;
        from = (size_t)(number.data - text.data);
    }
    return false;
}

/* A mention is no fix, unless it is by a merged pull request that says so. */
static void note_mention(Story *story, const json_t *event)
{
    const json_t *source = json_object_get(json_object_get(event, "source"), "issue");
    const char *url = json_get_text(source, "html_url");
    g_autofree char *text =
        g_strjoin("\n", json_get_text(source, "title"), json_get_text(source, "body"), NULL);
    g_auto(GithubPlace) pull = { 0 };
    if (!story->fix_url && *json_get_text(json_object_get(source, "pull_request"), "merged_at") &&
        github_place_parse(url, &pull, NULL) &&
        claims_to_fix(slice_of(text), pull.project, story->place))
        story->fix_url = g_strdup(url);
}

static void note_event(Story *story, const json_t *event)
{
    const char *kind = json_get_text(event, "event");
    if (g_str_equal(kind, "commented"))
        g_string_append_printf(story->discussion, "%s%s", story->discussion->len ? "\n\n" : "",
                               json_get_text(event, "body"));
    else if (g_str_equal(kind, "closed"))
        note_closing(story, event);
    else if (g_str_equal(kind, "cross-referenced"))
        note_mention(story, event);
    else if (g_str_equal(kind, "reopened"))
        forget_fix(story);
}

static void tell(Story *story, Bug *bug)
{
    if (story->discussion->len) {
        g_free(bug->discussion);
        bug->discussion = g_strdup(story->discussion->str);
        dump_tidy(bug->discussion);
    }
    if (story->fix_url && !story->is_declined && bug->state != BUG_OPEN && !bug->fix_url &&
        !bug->fix_commit) {
        bug->state = BUG_FIXED;
        bug->fix_commit = g_steal_pointer(&story->commit);
        bug->fix_url = g_steal_pointer(&story->fix_url);
    }
}

bool github_follow_issue(Github *github, const GithubPlace *place, Bug *bug, Job *job,
                         GError **error)
{
    g_auto(Story) story = { .place = place, .discussion = g_string_new(NULL) };
    g_autofree char *next =
        g_strdup_printf("/repos/%s/issues/%s/timeline?per_page=100", place->project, place->id);
    for (unsigned pages = 0; next && pages < MOST_TIMELINE_PAGES; pages++) {
        g_autofree char *address = g_steal_pointer(&next);
        g_autoptr(json_t) events = github_get_json(github, &(GithubRequest){ .address = address },
                                                   JSON_ARRAY, &next, job, error);
        if (!events)
            return false;
        for (size_t i = 0; i < json_array_size(events); i++)
            note_event(&story, json_array_get(events, i));
    }

    /* The unread end might undo any fix. */
    if (next) {
        job_notice(job, "%s#%s has too long a timeline to look for its fix", place->project,
                   place->id);
        forget_fix(&story);
    }
    tell(&story, bug);
    return true;
}
