#include "szz/fix_list.h"

#include "base/decode.h"

static json_t *entry_for(Slice revision)
{
    return json_pack("{s:o}", FIX_KEY, json_slice(revision));
}

/* Only a line's first word counts, so the output of git log --oneline will do. */
static json_t *read_lines(Slice text)
{
    json_t *fixes = json_array();
    while (text.len) {
        Slice line = slice_trim(slice_cut(&text, '\n'));
        Slice word = { line.data, 0 };
        while (word.len < line.len && !g_ascii_isspace(line.data[word.len]))
            word.len++;
        if (word.len && word.data[0] != '#')
            json_array_append_new(fixes, entry_for(word));
    }
    return fixes;
}

static json_t *read_json(const char *name, Slice text, GError **error)
{
    json_error_t failure;
    g_autoptr(json_t) list = json_loadb(text.data, text.len, 0, &failure);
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

    size_t i;
    json_t *entry;
    json_array_foreach(list, i, entry) {
        if (!json_is_object(entry))
            json_array_set_new(list, i, json_pack("{s:O}", FIX_KEY, entry));
    }
    return g_steal_pointer(&list);
}

json_t *fix_list_read(Input *input, GError **error)
{
    g_autoptr(GString) contents = decode_all(input, error);
    if (!contents)
        return NULL;

    Slice text = slice_of_string(contents);
    if (slice_starts(slice_trim(text), "[") || slice_starts(slice_trim(text), "{"))
        return read_json(input->name, text, error);

    g_autoptr(json_t) fixes = read_lines(text);
    if (!json_array_size(fixes)) {
        error_set(error, ERROR_FAILED, "%s is empty; list one revision a line", input->name);
        return NULL;
    }
    return g_steal_pointer(&fixes);
}
