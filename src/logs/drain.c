/*
 * Drain sorts a line into a leaf by its number of tokens and its first word, and there looks for
 * the template that shares the most tokens with it, place by place. If they share enough, the
 * line joins that template, and each place where they differ becomes a wildcard. If not, the line
 * founds a template. The paper's tree has a fixed depth, so one hash look-up stands in for it.
 *
 * A token is a word, or all that stands between two words. So a list of values, or a header of ids,
 * may be longer in one line than in the next.
 */
#include "logs/drain.h"

#include "base/idmap.h"
#include "base/limits.h"
#include "base/vector.h"
#include "logs/mask.h"

/*
 * The share of its tokens, by weight, that a line must have in common with a template. A word
 * outweighs a masked value or a mark: else a header of ids would make any two messages alike.
 */
#define SIMILAR_PERCENT 70
#define WORD_WEIGHT 4

/* A line is compared with this many of its leaf's latest templates, to keep the time linear. */
#define LEAF_SEARCH 128

/* Tokens past these count towards a line's length, but are not compared. */
#define MAX_TOKENS 128
#define MAX_TEXT_BYTES 1024

/* Tokens are compared by hash, and this one stands where a template's lines differ. */
#define ANY_TOKEN 0

/* Any other has one of these bits. A word has a letter, and no masked value or dotted name. */
#define IS_WORD 1u
#define IS_OTHER 2u

typedef struct {
    const char *text; /* of the line that founded it */
    uint32_t node, token_count;
} Template;

/* All that a search reads of a template, in one piece of memory. It is known by its offset. */
typedef struct {
    uint32_t template;
    uint32_t next; /* in its leaf, from the latest used to the earliest */
    uint32_t tokens[];
} Node;

struct Drain {
    GArray *templates; /* of Template */
    GArray *nodes;     /* of uint32_t, which Nodes are made of */
    GStringChunk *texts;
    IdMap *leaves; /* to the leaf's latest node */
    uint32_t overflow;
    GString *padded; /* the line being added */
};

typedef struct {
    uint32_t tokens[MAX_TOKENS];
    uint32_t ends[MAX_TOKENS]; /* where each ends in the text */
    uint32_t count;
    uint64_t leaf;
} Tokens;

Drain *drain_new(void)
{
    Drain *drain = g_new(Drain, 1);
    drain->templates = g_array_new(false, false, sizeof(Template));
    drain->nodes = g_array_new(false, false, sizeof(uint32_t));
    drain->texts = g_string_chunk_new(65536);
    drain->leaves = idmap_new();
    drain->overflow = ID_NONE;
    drain->padded = g_string_new(NULL);
    return drain;
}

void drain_free(Drain *drain)
{
    g_array_unref(drain->templates);
    g_array_unref(drain->nodes);
    g_string_chunk_free(drain->texts);
    idmap_free(drain->leaves);
    g_string_free(drain->padded, true);
    g_free(drain);
}

static Node *node_at(const Drain *drain, uint32_t offset)
{
    return (Node *)&g_array_index(drain->nodes, uint32_t, offset);
}

/* Hashes the bytes up to the next space or @end, and moves *@at to there. The text is padded. */
static uint32_t take_field(const char **at, const char *end)
{
    uint64_t hash = 1;
    unsigned letters = 0, values = 0, wide = 0, run;
    do {
        Vector bytes = vector_load(*at), next = vector_load(*at + 1);
        run = (unsigned)MIN(bits_first(vector_bits(bytes == ' ')), end - *at);
        bytes = vector_head(bytes, run);
        letters |= vector_bits(vector_letters(bytes) | (bytes < 0));
        values |=
            vector_bits(((bytes == '<') & (next == '*')) | ((bytes == '.') & vector_letters(next)));

        /* In a script with no spaces a field is a sentence, whatever values it holds. */
        wide |= vector_bits((bytes & -16) == -32);
        hash = vector_hash(hash, bytes);
        *at += run;
    } while (run == VECTOR_BYTES);
    return (uint32_t)hash << 2 | (wide || (letters && !values) ? IS_WORD : IS_OTHER);
}

static void tokenize(Slice masked, GString *buffer, Tokens *line)
{
    masked = vector_pad(g_string_set_size(buffer, masked.len + VECTOR_PADDING)->str, masked);
    const char *at = masked.data, *end = at + masked.len;
    uint32_t length = 0, first_word = ANY_TOKEN, token = ANY_TOKEN;
    do {
        uint32_t field = take_field(&at, end);
        bool extends = token & field & IS_OTHER;
        token = extends ? (uint32_t)hash_mix(token, field >> 1) << 2 | IS_OTHER : field;
        length += !extends;
        if (first_word == ANY_TOKEN && (token & IS_WORD))
            first_word = token;
        if (length <= MAX_TOKENS) {
            line->tokens[length - 1] = token;
            line->ends[length - 1] = (uint32_t)(at - masked.data);
        }
    } while (++at < end);
    line->count = MIN(length, MAX_TOKENS);
    line->leaf = (uint64_t)length << 32 | first_word;
}

static uint32_t percent_shared(const uint32_t *tokens, const Tokens *line)
{
    uint32_t shared = 0, total = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        uint32_t weight = (tokens[i] | line->tokens[i]) & IS_WORD ? WORD_WEIGHT : 1;
        total += weight;
        shared += tokens[i] == line->tokens[i] ? weight : 0;
    }
    return 100 * shared / MAX(total, 1);
}

/* The leaf's most similar node, moved to its front; or ID_NONE. */
static uint32_t find_similar(Drain *drain, const Tokens *line)
{
    uint32_t head = idmap_get(drain->leaves, line->leaf);
    uint32_t best = ID_NONE, before_best = ID_NONE, most = 0;

    uint32_t id = head, before = ID_NONE;
    for (unsigned tried = 0; id != ID_NONE && tried < LEAF_SEARCH && most < 100; tried++) {
        const Node *node = node_at(drain, id);
        uint32_t share = percent_shared(node->tokens, line);
        if (share > most) {
            best = id;
            before_best = before;
            most = share;
        }
        before = id;
        id = node->next;
    }
    if (most < SIMILAR_PERCENT)
        return ID_NONE;

    if (best != head) {
        node_at(drain, before_best)->next = node_at(drain, best)->next;
        node_at(drain, best)->next = head;
        idmap_set(drain->leaves, line->leaf, best);
    }
    return best;
}

static uint32_t found_template(Drain *drain, Slice masked, const Tokens *line)
{
    masked = slice_head(masked, MAX_TEXT_BYTES);
    Template template = {
        .text = g_string_chunk_insert_len(drain->texts, masked.data, (gssize)masked.len),
        .node = drain->nodes->len,
        .token_count = line->count,
    };
    uint32_t head[] = { drain->templates->len, idmap_get(drain->leaves, line->leaf) };
    G_STATIC_ASSERT(sizeof head == sizeof(Node));
    g_array_append_vals(drain->nodes, head, G_N_ELEMENTS(head));
    g_array_append_vals(drain->nodes, line->tokens, line->count);
    g_array_append_val(drain->templates, template);
    idmap_set(drain->leaves, line->leaf, template.node);
    return drain->templates->len - 1;
}

uint32_t drain_add(Drain *drain, Slice masked)
{
    return drain_add_to_group(drain, masked, 0);
}

uint32_t drain_add_to_group(Drain *drain, Slice masked, unsigned group)
{
    Tokens line;
    tokenize(masked, drain->padded, &line);
    line.leaf ^= (uint64_t)group << 56;

    uint32_t similar = find_similar(drain, &line);
    if (similar != ID_NONE) {
        Node *node = node_at(drain, similar);
        for (uint32_t i = 0; i < line.count; i++)
            node->tokens[i] = node->tokens[i] == line.tokens[i] ? node->tokens[i] : ANY_TOKEN;
        return node->template;
    }

    if (drain->templates->len + 1 < LIMIT_TEMPLATES)
        return found_template(drain, masked, &line);
    if (drain->overflow == ID_NONE)
        drain->overflow = found_template(drain, slice_of(WILDCARD), &(Tokens){ .count = 1 });
    return drain->overflow;
}

uint32_t drain_count(const Drain *drain)
{
    return drain->templates->len;
}

bool drain_is_full(const Drain *drain)
{
    return drain->overflow != ID_NONE;
}

char *drain_text(const Drain *drain, uint32_t id)
{
    const Template *template = &g_array_index(drain->templates, Template, id);
    const uint32_t *tokens = node_at(drain, template->node)->tokens;
    Slice founder = slice_of(template->text);
    g_autoptr(GString) padded = g_string_new(NULL);
    Tokens line;
    tokenize(founder, padded, &line);

    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(line.count, template->token_count); i++) {
        Slice token = slice_skip(slice_head(founder, line.ends[i]), i ? line.ends[i - 1] + 1 : 0);
        g_string_append(text, i ? " " : "");
        slice_append(text, tokens[i] == ANY_TOKEN ? slice_of(WILDCARD) : token);
    }
    return g_string_free(text, false);
}
