#include "record/surroundings.h"

/* Of hexadecimal digits: enough to tell a change. */
#define DIGEST_SIZE 16

#define KEY_NAME "key"

static const struct {
    const char *name;
    bool is_readable, is_keyed;
} kinds[FACT_KIND_COUNT] = {
    [FACT_SETTING] = { "setting", .is_readable = true },
    [FACT_TOOL] = { "tool", .is_readable = true },
    [FACT_PACKAGE] = { "package", .is_readable = true },
    [FACT_VARIABLE] = { "variable", .is_readable = true },
    [FACT_LOCK_FILE] = { "lock file" },
    [FACT_FILE] = { "file", .is_keyed = true },
    [FACT_HIDDEN_VARIABLE] = { "hidden variable", .is_keyed = true },
    [FACT_OUTPUT] = { "output" },
    [FACT_KEY] = { "key" },
};

struct Surroundings {
    GTree *facts; /* each Fact is its own key and value */
};

const char *fact_kind_name(FactKind kind)
{
    return kinds[kind].name;
}

bool fact_kind_is_readable(FactKind kind)
{
    return kinds[kind].is_readable;
}

char *fact_digest(const FactKey *key, const char *name, Slice content)
{
    g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, key->bytes, sizeof key->bytes);
    g_hmac_update(hmac, (const unsigned char *)name, (gssize)strlen(name) + 1);
    g_hmac_update(hmac, (const unsigned char *)content.data, (gssize)content.len);
    return g_strndup(g_hmac_get_string(hmac), DIGEST_SIZE);
}

static int compare_facts(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    const Fact *one = a, *other = b;
    if (one->kind != other->kind)
        return COMPARE(one->kind, other->kind);
    return strcmp(one->name, other->name);
}

static void fact_free(void *data)
{
    Fact *fact = data;
    g_free(fact->name);
    g_free(fact->value);
    g_free(fact);
}

Surroundings *surroundings_new(void)
{
    Surroundings *surroundings = g_new(Surroundings, 1);
    surroundings->facts = g_tree_new_full(compare_facts, NULL, fact_free, NULL);
    return surroundings;
}

void surroundings_free(Surroundings *surroundings)
{
    g_tree_unref(surroundings->facts);
    g_free(surroundings);
}

static const char *value_of(const Surroundings *surroundings, FactKind kind, const char *name)
{
    const Fact *fact = g_tree_lookup(surroundings->facts, &(Fact){ kind, (char *)name });
    return fact ? fact->value : NULL;
}

void surroundings_add(Surroundings *surroundings, FactKind kind, const char *name,
                      const char *value)
{
    g_assert(kind < FACT_KIND_COUNT && name && value);
    if (value_of(surroundings, kind, name))
        return;

    Fact *fact = g_new(Fact, 1);
    *fact = (Fact){ kind, g_strdup(name), g_strdup(value) };
    g_tree_insert(surroundings->facts, fact, fact);
}

void surroundings_add_key(Surroundings *surroundings, const FactKey *key)
{
    g_autofree char *digest = fact_digest(key, "", slice_of(KEY_NAME));
    surroundings_add(surroundings, FACT_KEY, KEY_NAME, digest);
}

GPtrArray *surroundings_list(const Surroundings *surroundings)
{
    GPtrArray *facts = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(surroundings->facts); at; at = g_tree_node_next(at))
        g_ptr_array_add(facts, g_tree_node_value(at));
    return facts;
}

/* Whether @path, or a folder around it, is among the outputs. */
static bool is_output(const Surroundings *surroundings, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash + 1 - path));
        if (value_of(surroundings, FACT_OUTPUT, folder))
            return true;
    }
    return value_of(surroundings, FACT_OUTPUT, path) != NULL;
}

/* A value that was too like a secret to be shown in one run may have been shown in the other. */
static bool has_been_hidden(const Surroundings *surroundings, const Fact *fact)
{
    return fact->kind == FACT_VARIABLE && value_of(surroundings, FACT_HIDDEN_VARIABLE, fact->name);
}

static bool differs(const Surroundings *before, const Surroundings *after, const Fact *fact)
{
    const char *was = value_of(before, fact->kind, fact->name);
    const char *is = value_of(after, fact->kind, fact->name);
    if (g_strcmp0(was, is) == 0 || fact->kind == FACT_OUTPUT || fact->kind == FACT_KEY ||
        has_been_hidden(before, fact) || has_been_hidden(after, fact))
        return false;
    if (fact->kind == FACT_FILE && (is_output(before, fact->name) || is_output(after, fact->name)))
        return false;
    if (fact->kind == FACT_SETTING && g_str_equal(fact->name, SETTING_PLACE))
        return was && is;
    if (!was || !is || !kinds[fact->kind].is_keyed)
        return true;
    return g_strcmp0(value_of(before, FACT_KEY, KEY_NAME), value_of(after, FACT_KEY, KEY_NAME)) ==
           0;
}

static void difference_clear(void *data)
{
    Difference *difference = data;
    g_free(difference->name);
    g_free(difference->was);
    g_free(difference->is);
}

static char *shown_value(const Surroundings *surroundings, const Fact *fact)
{
    const char *value = value_of(surroundings, fact->kind, fact->name);
    if (!value && fact->kind == FACT_HIDDEN_VARIABLE &&
        value_of(surroundings, FACT_VARIABLE, fact->name))
        value = "";
    return g_strdup(value);
}

GArray *surroundings_compare(const Surroundings *before, const Surroundings *after)
{
    g_autoptr(GTree) both = g_tree_new_with_data(compare_facts, NULL);
    const Surroundings *sides[] = { before, after };
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        for (GTreeNode *at = g_tree_node_first(sides[i]->facts); at; at = g_tree_node_next(at))
            g_tree_insert(both, g_tree_node_key(at), g_tree_node_value(at));

    GArray *differences = g_array_new(false, false, sizeof(Difference));
    g_array_set_clear_func(differences, difference_clear);
    for (GTreeNode *at = g_tree_node_first(both); at; at = g_tree_node_next(at)) {
        const Fact *fact = g_tree_node_value(at);
        if (!differs(before, after, fact))
            continue;
        Difference difference = { fact->kind, g_strdup(fact->name), shown_value(before, fact),
                                  shown_value(after, fact) };
        g_array_append_val(differences, difference);
    }
    return differences;
}
