#include "dumps/dump.h"

#include "base/table.h"
#include "dumps/records.h"
#include "dumps/shape.h"

/* How many records may be broken before a file is taken for something else. */
#define MOST_BROKEN_RECORDS 1000

/* More notices than these would only scroll the first away. */
#define NOTICED_RECORDS 100

typedef struct {
    const char *kind;
    const char *title;    /* the member that every such record has */
    const char *marks[8]; /* it has one of these too, which no later shape has */
    void (*read)(const json_t *record, Bug *bug);
} DumpShape;

static const DumpShape shapes[] = {
    { "jira-json", "fields.summary", { "key", "id" }, dump_read_jira },
    { "jira-csv", "summary", { "issue_key", "issue_id", "key" }, dump_read_jira_csv },
    { "gitlab", "title", { "iid", "web_url" }, dump_read_gitlab },
    { "github",
      "title",
      { "html_url", "node_id", "repository_url", "created_at", "state_reason", "pull_request" },
      dump_read_github },
    { "gh", "title", { "number", "url", "body" }, dump_read_gh },
};

struct Dump {
    Input *input;
    const DumpShape *shape; /* of the first issue */
    size_t records, skipped, undated;
    char *first_problem;
    bool has_sought_order;
    DateOrder order;

    BugFunc take;
    void *data;
    Job *job;
};

static const DumpShape *shape_of(const json_t *record)
{
    for (const DumpShape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++) {
        if (!dump_member(record, shape->title))
            continue;
        for (const char *const *mark = shape->marks; *mark; mark++)
            if (json_object_get(record, *mark))
                return shape;
    }
    return NULL;
}

static const char *problem_of(const DumpRecord *record)
{
    return record->json ? "it lacks an issue's title, or its number or address" : record->problem;
}

static bool look_for_issue(const DumpRecord *record, void *data, GError **error)
{
    Dump *dump = data;
    dump->shape = shape_of(record->json);
    if (!dump->first_problem)
        dump->first_problem = g_strdup_printf("line %zu: %s", record->line, problem_of(record));
    return !dump->shape && ++dump->records < MOST_BROKEN_RECORDS && job_check(dump->job, error);
}

Dump *dump_open(Input *input, Job *job, GError **error)
{
    g_autoptr(Dump) dump = g_new0(Dump, 1);
    dump->input = input_ref(input);
    dump->job = job;

    g_autoptr(GError) cause = NULL;
    dump_each_record(input, look_for_issue, dump, &cause);
    if (cause)
        error_pass(error, &cause);
    else if (!dump->shape && dump->records)
        error_set(error, ERROR_FAILED,
                  "%s is not a file of issues (%s); give JSON from GitHub, gh, GitLab or Jira, or "
                  "Jira's CSV with Summary and Issue key",
                  input->name, dump->first_problem);
    else
        return g_steal_pointer(&dump);
    return NULL;
}

void dump_free(Dump *dump)
{
    input_unref(dump->input);
    g_free(dump->first_problem);
    g_free(dump);
}

const char *dump_kind(const Dump *dump)
{
    return dump->shape ? dump->shape->kind : "empty";
}

size_t dump_skipped(const Dump *dump)
{
    return dump->skipped;
}

/* A number alone tells bugs apart only within one file. */
static char *key_of(const Dump *dump, const Bug *bug)
{
    if (bug->url)
        return g_strdup(bug->url);
    if (bug->number && dump->input->path)
        return g_strconcat(dump->input->path, bug->number, NULL);

    g_autofree char *text =
        g_strjoin("\n", bug->title, bug->number ? bug->number : bug->body, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
}

static bool look_for_order(const DumpRecord *record, void *data, GError **error)
{
    Dump *dump = data;
    dump->order = dump_date_order(table_cell(record->json, "created"));
    return !dump->order && job_check(dump->job, error);
}

/* A spreadsheet writes dates in the order of its locale, which only the other rows can show. */
static void settle_date(Dump *dump, const json_t *record, Bug *bug)
{
    const char *date = table_cell(record, "created");
    if (!date || bug->created)
        return;

    bool reads_two_ways = dump_date_reads_two_ways(date);
    if (reads_two_ways && !dump->has_sought_order) {
        dump_each_record(dump->input, look_for_order, dump, NULL);
        dump->has_sought_order = true;
    }
    bug->created = dump_date(date, dump->order);
    if (!bug->created && !dump->undated++)
        job_notice(dump->job, "%s: dates such as '%.40s' %s, and are left out; write 2025-01-31",
                   dump->input->name, date,
                   reads_two_ways ? "may have the day or the month first" : "cannot be read");
}

/* NULL if @record is no issue. */
static Bug *bug_of(Dump *dump, const json_t *record)
{
    const DumpShape *shape = shape_of(record);
    if (!shape)
        return NULL;

    g_autoptr(Bug) bug = g_new0(Bug, 1);
    shape->read(record, bug);
    if (!bug->title)
        return NULL;
    settle_date(dump, record, bug);
    dump_tidy(bug->body);
    dump_tidy(bug->discussion);
    if (!bug->key)
        bug->key = key_of(dump, bug);
    return g_steal_pointer(&bug);
}

static bool read_record(const DumpRecord *record, void *data, GError **error)
{
    Dump *dump = data;
    if (!job_step(dump->job, "Reading issues", dump->records++, 0, error))
        return false;

    g_autoptr(Bug) bug = bug_of(dump, record->json);
    if (bug)
        return dump->take(bug, dump->data, error);
    if (++dump->skipped <= NOTICED_RECORDS)
        job_notice(dump->job, "%s:%zu: record %zu is skipped: %s", dump->input->name, record->line,
                   dump->records, problem_of(record));
    return true;
}

bool dump_read(Dump *dump, BugFunc take, void *data, Job *job, GError **error)
{
    dump->take = take;
    dump->data = data;
    dump->job = job;
    dump->records = dump->skipped = 0;
    return dump_each_record(dump->input, read_record, dump, error);
}
