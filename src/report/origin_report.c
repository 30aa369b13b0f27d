#include "report/origin_report.h"

#include "base/text.h"
#include "report/trace_report.h"

#define WIDTH 79
#define ELLIPSIS "..."

/* How many of a reason's places the text names. */
#define MOST_PLACES 2

static bool continues(const Passage *passage, const SourceLine *line)
{
    return line->file.path == passage->first.file.path &&
           oid_equal(&line->file.commit, &passage->first.file.commit) &&
           line->line >= passage->first.line && line->line <= passage->last + 1;
}

GArray *reason_passages(const Candidate *candidate, const Reason *reason)
{
    GArray *passages = g_array_new(false, false, sizeof(Passage));
    Passage *latest = NULL;
    for (unsigned i = 0; i < reason->lines->len; i++) {
        const SourceLine *line = &g_array_index(reason->lines, SourceLine, i);
        if (latest && continues(latest, line)) {
            latest->last = MAX(latest->last, line->line);
            continue;
        }
        Passage passage = { *line, line->line, !oid_equal(&line->file.commit, &candidate->commit) };
        g_array_append_val(passages, passage);
        latest = &g_array_index(passages, Passage, passages->len - 1);
    }
    return passages;
}

static json_t *passage_to_json(const Passage *passage)
{
    json_t *json =
        json_pack("{s:o, s:I, s:I}", "path", json_text(passage->first.file.path), "line",
                  (json_int_t)passage->first.line, "last_line", (json_int_t)passage->last);
    if (passage->is_removed)
        json_object_set_new(json, "removed", json_true());
    return json;
}

json_t *places_to_json(const Candidate *candidate)
{
    json_t *lists = json_array();
    for (unsigned i = 0; i < candidate->reasons->len; i++) {
        g_autoptr(GArray) passages = reason_passages(candidate, candidate_reason(candidate, i));
        json_t *places = json_array();
        for (unsigned at = 0; at < passages->len; at++)
            json_array_append_new(places, passage_to_json(&g_array_index(passages, Passage, at)));
        json_array_append_new(lists, places);
    }
    return lists;
}

const char *origin_standing(bool is_clear)
{
    return is_clear ? "stands clear of the rest" : "is a close call";
}

char *origin_release(const json_t *entry)
{
    const json_t *tag = json_object_get(entry, FIRST_TAG_KEY);
    if (!json_is_string(tag))
        return g_strdup(tag ? "No release has it yet: no tag contains it." : "");
    return g_strdup_printf("The first tag that contains it is %s.", json_string_value(tag));
}

char *origin_shorten(const char *text, size_t cells)
{
    g_autofree char *safe = text_safe(text, CHARSET_UTF8);
    if (text_width(slice_of(safe)) <= cells)
        return g_steal_pointer(&safe);
    Slice start = text_fit(slice_of(safe), cells - strlen(ELLIPSIS));
    return g_strdup_printf("%.*s" ELLIPSIS, (int)start.len, start.data);
}

/* Breaks @text at spaces, and indents all its lines as far as @lead does the first. */
static void add_wrapped(Document *document, const char *lead, const char *text)
{
    g_autofree char *safe = text_safe(text, CHARSET_UTF8);
    size_t indent = strlen(lead);
    for (Slice rest = slice_trim(slice_of(safe)); rest.len; lead = "") {
        size_t end = text_fit(rest, WIDTH - indent).len;
        const char *space = end < rest.len ? memrchr(rest.data, ' ', end + 1) : NULL;
        end = space ? (size_t)(space - rest.data) : end + strcspn(rest.data + end, " ");
        document_sentence(document, "%-*s%.*s", (int)indent, lead, (int)end, rest.data);
        rest = slice_trim(slice_skip(rest, end));
    }
}

static void append_places(GString *out, const json_t *places)
{
    size_t count = json_array_size(places);
    for (size_t i = 0; i < MIN(count, MOST_PLACES); i++) {
        const json_t *place = json_array_get(places, i);
        json_int_t first = json_get_integer(place, "line");
        g_string_append_printf(out, "%s%s:%lld", i ? ", " : " (", json_get_text(place, "path"),
                               first);
        if (json_get_integer(place, "last_line") > first)
            g_string_append_printf(out, "-%lld", json_get_integer(place, "last_line"));
        if (json_object_get(place, "removed"))
            g_string_append(out, " in its parent");
    }
    if (count > MOST_PLACES)
        g_string_append_printf(out, " and %zu more", count - MOST_PLACES);
    g_string_append(out, count ? ")" : "");
}

void origin_describe(const json_t *entry, Document *document)
{
    const json_t *origin = json_array_get(json_object_get(entry, "candidates"), 0);
    const char *date = json_get_text(origin, "date");
    g_autofree char *lead =
        g_strdup_printf("Origin %.*s ", OID_SHORT_SIZE, json_get_text(origin, "commit"));
    const char *subject = json_get_text(origin, "subject");
    add_wrapped(document, lead, *subject ? subject : "(no subject)");

    g_autofree char *release = origin_release(entry);
    document_sentence(document, "Written by %s on %.*s.", json_get_text(origin, "author"),
                      (int)strcspn(date, "T"), date);
    add_wrapped(document, "", release);

    bool is_clear = json_is_true(json_object_get(entry, "clear"));
    document_sentence(document, "It %s%s. Why:", origin_standing(is_clear),
                      is_clear ? "" : ", so check the next candidates too");
    size_t i;
    json_t *reason;
    json_array_foreach(json_object_get(origin, "reasons"), i, reason) {
        g_autoptr(GString) text = g_string_new(json_string_value(reason));
        append_places(text, json_array_get(json_object_get(origin, "places"), i));
        add_wrapped(document, "- ", text->str);
    }
}
