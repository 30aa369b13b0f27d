#include "report/surroundings_report.h"

#include "base/text.h"
#include "record/surroundings.h"

/* So many of each kind are named, so that an upgrade of all packages hides no variable. */
#define NAMED_OF_A_KIND 3

static const char *change_name(const Difference *difference)
{
    if (!difference->was)
        return "new";
    return difference->is ? "changed" : "gone";
}

static const char *value_in_words(FactKind kind, const char *value)
{
    if (!value)
        return kind == FACT_VARIABLE ? "unset" : "none";
    return *value ? value : "empty";
}

static void append_difference(GString *text, const Difference *difference)
{
    FactKind kind = difference->kind;
    if (fact_kind_is_readable(kind))
        g_string_append_printf(text, "%s %s -> %s", difference->name,
                               value_in_words(kind, difference->was),
                               value_in_words(kind, difference->is));
    else
        g_string_append_printf(text, "%s%s %s%s", kind == FACT_FILE ? "untracked " : "",
                               difference->name, difference->was && difference->is ? "" : "is ",
                               change_name(difference));
}

static void append_hidden(GString *text, const Difference *first, size_t count, bool follows_others)
{
    g_string_append_printf(text, "%s%zu %svariable%s (", text->len ? ", " : "", count,
                           follows_others ? "other " : "", text_plural(count));
    for (size_t i = 0; i < MIN(count, NAMED_OF_A_KIND); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", first[i].name);
    g_string_append(text, count > NAMED_OF_A_KIND ? ", ...)" : ")");
}

static void append_kind(GString *text, const Difference *first, size_t count)
{
    size_t named = MIN(count, NAMED_OF_A_KIND), rest = count - named;
    for (size_t i = 0; i < named; i++)
        append_difference(g_string_append(text, text->len ? ", " : ""), &first[i]);
    if (rest)
        g_string_append_printf(text, ", %zu more %s%s", rest, fact_kind_name(first->kind),
                               text_plural(rest));
}

char *differences_summarise(const GArray *differences)
{
    GString *text = g_string_new(NULL);
    bool has_variables = false;
    for (size_t at = 0, count; at < differences->len; at += count) {
        const Difference *first = &g_array_index(differences, Difference, at);
        count = 1;
        while (at + count < differences->len && first[count].kind == first->kind)
            count++;

        if (first->kind == FACT_HIDDEN_VARIABLE)
            append_hidden(text, first, count, has_variables);
        else
            append_kind(text, first, count);
        has_variables |= first->kind == FACT_VARIABLE;
    }
    return g_string_free(text, false);
}

json_t *differences_to_json(const GArray *differences)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < differences->len; i++) {
        const Difference *difference = &g_array_index(differences, Difference, i);
        json_t *row = json_pack("{s:s, s:o, s:s}", "kind", fact_kind_name(difference->kind), "name",
                                json_text(difference->name), "change", change_name(difference));
        if (fact_kind_is_readable(difference->kind)) {
            json_object_set_new(row, "was", json_text(difference->was));
            json_object_set_new(row, "is", json_text(difference->is));
        }
        json_array_append_new(list, row);
    }
    return list;
}
