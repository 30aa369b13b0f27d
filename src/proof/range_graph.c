#include "proof/range_graph.h"

/* The share of the weight that is spread evenly, which bounds what a wrong ranking can cost. */
#define EVEN_SHARE 0.1

typedef struct {
    Oid oid;
    GArray *parents;   /* of Oid */
    unsigned children; /* those that have no number yet */
    unsigned number;
    double score;
} Member;

static void member_free(void *member)
{
    g_array_unref(((Member *)member)->parents);
    g_free(member);
}

static bool add_member(const Commit *commit, void *members, GError **error G_GNUC_UNUSED)
{
    Member *member = g_new(Member, 1);
    *member = (Member){ commit->oid, .parents = g_array_new(false, false, sizeof(Oid)) };
    for (unsigned i = 0; i < commit->parent_count; i++)
        oids_add_once(member->parents, commit_parent(commit, i));
    g_hash_table_add(members, member);
    return true;
}

static const Oid *parent_at(const Member *member, unsigned index)
{
    return &g_array_index(member->parents, Oid, index);
}

static void count_children(GHashTable *members)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, members);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        const Member *member = key;
        for (unsigned i = 0; i < member->parents->len; i++) {
            Member *parent = g_hash_table_lookup(members, parent_at(member, i));
            if (parent)
                parent->children++;
        }
    }
}

/* Kahn's order, since dates may lie. The parents outside the range are taken for bases. */
static void number_members(RangeGraph *graph, GHashTable *members, const Oid *tip)
{
    count_children(members);
    if (g_hash_table_contains(members, tip))
        g_array_append_vals(graph->commits, tip, 1);
    for (unsigned number = 0; number < graph->commits->len; number++) {
        Member *member = g_hash_table_lookup(members, range_graph_commit(graph, number));
        member->number = number;
        for (unsigned i = 0; i < member->parents->len; i++) {
            Member *parent = g_hash_table_lookup(members, parent_at(member, i));
            if (!parent)
                oids_add_once(graph->bases, parent_at(member, i));
            else if (--parent->children == 0)
                g_array_append_val(graph->commits, parent->oid);
        }
    }
}

static void add_nodes(RangeGraph *graph, GHashTable *members, const SuspectCommits *ranking)
{
    for (unsigned place = 0; place < ranking->ranked->len; place++) {
        const SuspectCommit *suspect = suspect_commit_at(ranking, place);
        Member *member = g_hash_table_lookup(members, &suspect->commit);
        if (member)
            member->score = suspect->score;
    }

    for (unsigned number = 0; number < graph->commits->len; number++) {
        const Member *member = g_hash_table_lookup(members, range_graph_commit(graph, number));
        BisectionNode node = { g_array_new(false, false, sizeof(unsigned)),
                               (1 - EVEN_SHARE) * member->score +
                                   EVEN_SHARE / graph->commits->len };
        for (unsigned i = 0; i < member->parents->len; i++) {
            const Member *parent = g_hash_table_lookup(members, parent_at(member, i));
            if (parent)
                g_array_append_val(node.parents, parent->number);
        }
        g_array_append_val(graph->nodes, node);
    }
}

static bool is_reached_by_another(Repo *repo, const GArray *bases, unsigned index)
{
    const Oid *base = &g_array_index(bases, Oid, index);
    for (unsigned i = 0; i < bases->len; i++)
        if (i != index && commit_reaches(repo, &g_array_index(bases, Oid, i), base, NULL))
            return true;
    return false;
}

static void keep_newest_bases(Repo *repo, GArray *bases, const Oid *good)
{
    if (oids_contain(bases, good)) {
        g_array_set_size(bases, 0);
        g_array_append_vals(bases, good, 1);
    }
    for (unsigned i = bases->len; i-- > 0;)
        if (is_reached_by_another(repo, bases, i))
            g_array_remove_index(bases, i);
}

static void node_clear(void *node)
{
    g_array_unref(((BisectionNode *)node)->parents);
}

/* Leaves only the commits that @tip reaches by first parents. */
static void keep_first_parents(GHashTable *members, const Oid *tip)
{
    g_autoptr(GPtrArray) line = g_ptr_array_new();
    for (Member *member = g_hash_table_lookup(members, tip); member;) {
        g_hash_table_steal(members, member);
        g_ptr_array_add(line, member);
        g_array_set_size(member->parents, MIN(member->parents->len, 1));
        member = member->parents->len ? g_hash_table_lookup(members, parent_at(member, 0)) : NULL;
    }
    g_hash_table_remove_all(members);
    for (unsigned i = 0; i < line->len; i++)
        g_hash_table_add(members, line->pdata[i]);
}

RangeGraph *range_graph_load(Repo *repo, const CommitRange *range, bool by_first_parent,
                             const SuspectCommits *ranking, Job *job, GError **error)
{
    g_autoptr(GHashTable) members = oid_table_new(member_free, NULL);
    if (!walk_commits(repo, range, add_member, members, job, error))
        return NULL;
    if (by_first_parent)
        keep_first_parents(members, &range->tip);

    RangeGraph *graph = g_new(RangeGraph, 1);
    *graph = (RangeGraph){ g_array_new(false, false, sizeof(Oid)),
                           g_array_new(false, false, sizeof(BisectionNode)),
                           g_array_new(false, false, sizeof(Oid)) };
    g_array_set_clear_func(graph->nodes, node_clear);
    number_members(graph, members, &range->tip);
    add_nodes(graph, members, ranking);
    keep_newest_bases(repo, graph->bases, &range->base);
    return graph;
}

void range_graph_free(RangeGraph *graph)
{
    g_array_unref(graph->commits);
    g_array_unref(graph->nodes);
    g_array_unref(graph->bases);
    g_free(graph);
}
