#include "base/secrets.h"

#include "base/pattern.h"
#include "base/secret_names.h"
#include "base/secret_shapes.h"
#include "base/secret_values.h"

/* It is filled before there are threads, and then only read. */
static SecretValues *known;

bool secrets_is_secret_name(const char *name)
{
    return secret_name_rank(slice_of(name)) != SECRET_NAME_NONE;
}

void secrets_know_environment(void)
{
    g_auto(GStrv) environment = g_get_environ();
    if (!known)
        known = secret_values_new();
    secret_values_add_environment(known, environment);
}

struct SecretMasker {
    SecretShapes *shapes;
    Pattern *key_edge;
    Pattern *key_body;
    GArray *spans;
    bool in_private_key;
};

SecretMasker *secret_masker_new(void)
{
    SecretMasker *masker = g_new0(SecretMasker, 1);
    masker->shapes = secret_shapes_new();
    masker->key_edge = pattern_builtin("-----(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY");
    /* The second branch is a key's last line, which may be short. */
    masker->key_body = pattern_builtin("[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]++={1,2}(?!\\w)");
    masker->spans = secret_spans_new();
    return masker;
}

void secret_masker_free(SecretMasker *masker)
{
    secret_shapes_free(masker->shapes);
    pattern_free(masker->key_edge);
    pattern_free(masker->key_body);
    g_array_unref(masker->spans);
    g_free(masker);
}

static void find_private_key(SecretMasker *masker, Slice line)
{
    bool has_key = masker->in_private_key;
    for (size_t from = 0; pattern_find(masker->key_edge, line, from);) {
        Slice edge = pattern_group(masker->key_edge, 1);
        masker->in_private_key = slice_is(edge, "BEGIN");
        has_key = true;
        from = (size_t)(edge.data - line.data);
    }

    for (size_t from = 0; has_key && pattern_find(masker->key_body, line, from);) {
        Slice body = pattern_capture(masker->key_body);
        size_t start = (size_t)(body.data - line.data);
        from = start + body.len;
        secret_spans_add(masker->spans, start, from);
    }
}

void secret_masker_line(SecretMasker *masker, Slice line, GString *out)
{
    g_array_set_size(masker->spans, 0);
    find_private_key(masker, line);
    secret_shapes_find(masker->shapes, line, masker->spans);
    if (known)
        secret_values_find(known, line, masker->spans);
    secret_spans_merge(masker->spans);
    secret_spans_hide(masker->spans, line, out);
}

char *secret_masker_text(SecretMasker *masker, const char *text)
{
    GString *out = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    masker->in_private_key = false;
    for (char **line = lines; *line; line++) {
        secret_masker_line(masker, slice_of(*line), out);
        if (line[1])
            g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}

/* PEM's lines have 64 characters, and the longest common hash that is no secret has as many. */
#define KEY_LINE 64

char *secret_masker_quote(SecretMasker *masker, const char *text)
{
    size_t length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=");
    bool is_key = !text[length] && length >= KEY_LINE && strpbrk(text, G_CSET_A_2_Z);
    return is_key ? g_strdup(SECRET_MASK) : secret_masker_text(masker, text);
}

bool secret_masker_hides_member(SecretMasker *masker, const char *key, const json_t *value)
{
    if (!json_is_string(value) || !secrets_is_secret_name(key))
        return false;
    g_autoptr(json_t) object = json_pack("{s:O}", key, value);
    g_autofree char *line = json_to_line(object);
    g_autofree char *masked = secret_masker_text(masker, line);
    return !g_str_equal(masked, line);
}

static json_t *masked_copy(const json_t *json, SecretMasker *masker)
{
    if (json_is_string(json)) {
        g_autofree char *masked = secret_masker_quote(masker, json_string_value(json));
        return json_text(masked);
    }

    json_t *copy = json_copy((json_t *)json);
    for (size_t i = 0; i < json_array_size(copy); i++)
        json_array_set_new(copy, i, masked_copy(json_array_get(copy, i), masker));
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at)) {
        const json_t *value = json_object_iter_value(at);
        bool is_secret = secret_masker_hides_member(masker, json_object_iter_key(at), value);
        json_object_iter_set_new(copy, at,
                                 is_secret ? json_string(SECRET_MASK) : masked_copy(value, masker));
    }
    return copy;
}

json_t *secrets_mask_json(const json_t *json)
{
    g_autoptr(SecretMasker) masker = secret_masker_new();
    return masked_copy(json, masker);
}
