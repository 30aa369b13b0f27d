#include "szz/fix_list.h"

#include "base/date.h"
#include "base/decode.h"
#include "base/limits.h"
#include "base/table.h"
#include "szz/trace.h"

#define NO_BREAK_SPACE "\xc2\xa0"

ListedFix *listed_fix_ref(ListedFix *fix)
{
    return fix ? g_atomic_rc_box_acquire(fix) : NULL;
}

static void listed_fix_clear(void *data)
{
    ListedFix *fix = data;
    g_free(fix->revision);
    json_decref(fix->given);
    g_free(fix->error);
    g_free(fix->subject);
    g_free(fix->first_tag);
    json_decref(fix->answer);
}

void listed_fix_unref(void *fix)
{
    if (fix)
        g_atomic_rc_box_release_full(fix, listed_fix_clear);
}

GPtrArray *fix_list_new(void)
{
    return g_ptr_array_new_with_free_func(listed_fix_unref);
}

ListedFix *fix_list_add(GPtrArray *fixes, Slice revision)
{
    ListedFix *fix = g_atomic_rc_box_new0(ListedFix);
    fix->revision = g_utf8_make_valid(revision.data, (gssize)revision.len);
    fix->repo_name = "";
    g_ptr_array_add(fixes, fix);
    return fix;
}

/* Takes @object. */
static void add_object(GPtrArray *fixes, json_t *object)
{
    g_assert(json_is_object(object));
    ListedFix *fix = fix_list_add(fixes, slice_of(json_get_text(object, FIX_KEY)));
    fix->given = object;
    fix->repo_name = json_get_text(object, "repo_name");
    fix->is_uncommitted = json_is_true(json_object_get(object, UNCOMMITTED_KEY)) &&
                          json_is_null(json_object_get(object, FIX_KEY));
}

bool listed_fix_resolve(ListedFix *fix, Repo *repo, GError **error)
{
    if (oid_is_set(&fix->commit))
        return true;
    if (fix->is_uncommitted)
        return error_set(error, ERROR_FAILED,
                         "a batch takes only commits; trace this one with --uncommitted");
    if (!*fix->revision)
        return error_set(error, ERROR_FAILED, "the entry has no string under " FIX_KEY);

    Oid commit;
    if (!repo_resolve(repo, fix->revision, &commit, error))
        return false;
    fix->commit = commit;
    g_free(fix->revision);
    fix->revision = g_strdup(oid_hex(&commit).text);
    return true;
}

GPtrArray *listed_fix_origins(const ListedFix *fix)
{
    GPtrArray *revisions = g_ptr_array_new();
    const json_t *origins = json_object_get(fix->given, ORIGINS_KEY);
    if (json_is_string(origins))
        g_ptr_array_add(revisions, (char *)json_string_value(origins));
    for (size_t i = 0; i < json_array_size(origins); i++) {
        const char *revision = json_string_value(json_array_get(origins, i));
        g_ptr_array_add(revisions, (char *)(revision ? revision : ""));
    }
    return revisions;
}

bool listed_fix_date_limit(const ListedFix *fix, const char *date, int64_t *before, GError **error)
{
    static const char *const keys[] = { "earliest_issue_date", "best_scenario_issue_date" };
    for (size_t i = 0; !date && i < G_N_ELEMENTS(keys); i++) {
        const json_t *value = json_object_get(fix->given, keys[i]);
        if (json_string_length(value))
            date = json_string_value(value);
        else if (value && !json_is_string(value) && !json_is_null(value))
            return error_set(error, ERROR_FAILED, "%s is not a string; write \"2024-03-09\"",
                             keys[i]);
    }
    *before = NO_DATE_LIMIT;
    return !date || date_parse(date, before, error);
}

static bool check_count(const char *name, size_t count, GError **error)
{
    return count <= LIMIT_LISTED_FIXES ||
           error_set(error, ERROR_FAILED, "%s lists more than %u fixes; split it", name,
                     LIMIT_LISTED_FIXES);
}

static size_t space_length(Slice text)
{
    if (slice_starts(text, NO_BREAK_SPACE))
        return strlen(NO_BREAK_SPACE);
    return text.len && g_ascii_isspace(text.data[0]);
}

/* What a spreadsheet puts around a cell: quotes, and the separators of empty columns. */
static bool is_padding(char byte)
{
    return byte == '"' || byte == ',' || byte == ';';
}

static Slice first_word(Slice line)
{
    while (line.len && (space_length(line) || is_padding(line.data[0])))
        line = slice_skip(line, MAX(space_length(line), 1));

    Slice word = slice_head(line, 0);
    while (word.len < line.len && !space_length(slice_skip(line, word.len)))
        word.len++;
    while (word.len && is_padding(word.data[word.len - 1]))
        word.len--;
    return word;
}

/* Only a line's first word counts, so the output of git log --oneline will do. */
static GPtrArray *read_lines(const char *name, Slice text, GError **error)
{
    g_autoptr(GPtrArray) fixes = fix_list_new();
    char line_end = memchr(text.data, '\n', text.len) ? '\n' : '\r';
    for (size_t number = 1; text.len; number++) {
        Slice word = first_word(slice_cut(&text, line_end));
        if (slice_is(word, "[") || slice_starts(word, "[{") || slice_starts(word, "[\"")) {
            error_set(error, ERROR_FAILED, "%s:%zu: JSON starts here; remove what is above it",
                      name, number);
            return NULL;
        }
        if (word.len && word.data[0] != '#' && !slice_is_nocase(word, FIX_KEY))
            fix_list_add(fixes, word);
        if (!check_count(name, fixes->len, error))
            return NULL;
    }
    return g_steal_pointer(&fixes);
}

/* A cell may list several, as culprit's own CSV does, or as a script prints a list. */
static json_t *origins_in(const json_t *cells)
{
    json_t *origins = json_array();
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const char *text = json_string_value(json_array_get(cells, i));
        g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n,;|[]'\"", LIMIT_DECLARED_ORIGINS);
        for (char **word = words; *word; word++)
            if (**word)
                json_array_append_new(origins, json_text(*word));
    }
    return origins;
}

/* @values counts those of all entries, which take as much memory as JSON's. */
static json_t *entry_of_row(const json_t *cells, size_t *values)
{
    json_t *entry = json_object();
    const char *heading;
    json_t *column;
    json_object_foreach((json_t *)cells, heading, column) {
        json_t *value = g_str_equal(heading, ORIGINS_KEY) ? origins_in(column)
                                                          : json_incref(json_array_get(column, 0));
        *values += value ? 1 + json_array_size(value) : 0;
        if (value)
            json_object_set_new(entry, heading, value);
    }
    return entry;
}

static GPtrArray *read_table(const char *name, Table *table, GError **error)
{
    g_autoptr(GPtrArray) fixes = fix_list_new();
    size_t values = 0;
    for (TableRow row; table_next(table, &row);) {
        if (!row.cells || values > LIMIT_JSON_VALUES) {
            error_set(error, ERROR_FAILED, "%s:%zu: the row cannot be read: %s", name, row.line,
                      row.cells ? "the table has too many cells; split it" : row.problem);
            return NULL;
        }
        add_object(fixes, entry_of_row(row.cells, &values));
        if (!check_count(name, fixes->len, error))
            return NULL;
    }
    return table_finish(table, error) ? g_steal_pointer(&fixes) : NULL;
}

static GPtrArray *read_json(const char *name, Slice text, GError **error)
{
    json_error_t failure;
    g_autoptr(json_t) list = json_read(text, 0, &failure);
    if (!list) {
        bool is_cut = json_error_code(&failure) == json_error_premature_end_of_input;
        error_set(error, ERROR_FAILED, "%s:%d: %s (%s); give a JSON list, or one revision a line",
                  name, failure.line, is_cut ? "the file looks truncated" : "bad JSON",
                  failure.text);
        return NULL;
    }
    if (!json_is_array(list)) {
        error_set(error, ERROR_FAILED, "%s holds one JSON object; put it in a list", name);
        return NULL;
    }

    if (!check_count(name, json_array_size(list), error))
        return NULL;

    GPtrArray *fixes = fix_list_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        add_object(fixes,
                   json_is_object(entry) ? json_incref(entry) : json_pack("{s:O}", FIX_KEY, entry));
    }
    return fixes;
}

GPtrArray *fix_list_read(Input *input, GError **error)
{
    g_autoptr(GString) contents = decode_all(input, error);
    if (!contents)
        return NULL;

    Slice text = slice_of_string(contents);
    if (slice_starts(slice_trim(text), "[") || slice_starts(slice_trim(text), "{"))
        return read_json(input->name, text, error);

    g_autoptr(Table) table = table_open(input, FIX_KEY, NULL);
    g_autoptr(GPtrArray) fixes =
        table ? read_table(input->name, table, error) : read_lines(input->name, text, error);
    if (fixes && !fixes->len) {
        error_set(error, ERROR_FAILED, "%s is empty; list one revision a line", input->name);
        return NULL;
    }
    return g_steal_pointer(&fixes);
}
