#include "spectrum/terms.h"

#include "spectrum/formula.h"

#include <math.h>

/*
 * Scores the calls that functions make. A faulty function often runs in every test, but takes a
 * branch in the failing ones that leads to a call which few others make.
 *
 * An edge is a function and its callee, where calling nothing is a callee too. A context is an edge
 * and the function's caller.
 */

typedef struct {
    double best_edge, best_context; /* by Ochiai; 0 if no failing test ran the function */
    unsigned callees;               /* distinct, in any test; counted only if one did */
    unsigned ef, ep;                /* the tests that ran it; likewise */
    const Test *last_test;
} Calls;

/* The tests that took one edge or context. */
typedef struct {
    uint32_t function;
    unsigned ef, ep;
    const Test *last_test;
} Tally;

typedef struct {
    IdMap *ids;
    GArray *items; /* of Tally */
} Tallies;

typedef struct {
    const Spectrum *spectrum;
    Calls *calls;
    bool *is_suspect;    /* by function: a failing test ran it */
    uint32_t *walked_by; /* by node: the number of the last test that went through it */
    uint32_t number;
    Tallies edges, contexts;
} Walk;

/* Counts @test once under the key (@high, @low), and returns the tally's number. */
static uint32_t tally(Tallies *tallies, uint32_t high, uint32_t low, uint32_t function,
                      const Test *test)
{
    uint64_t key = (uint64_t)high << 32 | low;
    uint32_t id = idmap_get(tallies->ids, key);
    if (id == ID_NONE) {
        id = tallies->items->len;
        idmap_set(tallies->ids, key, id);
        g_array_append_val(tallies->items, ((Tally){ .function = function }));
    }

    Tally *item = &g_array_index(tallies->items, Tally, id);
    item->ef += item->last_test != test && test->failed;
    item->ep += item->last_test != test && !test->failed;
    item->last_test = test;
    return id;
}

static void count_call(Walk *walk, const Test *test, const StackNode *node, uint32_t callee)
{
    walk->is_suspect[node->function] |= test->failed;
    if (!walk->is_suspect[node->function])
        return;

    Calls *calls = &walk->calls[node->function];
    calls->ef += calls->last_test != test && test->failed;
    calls->ep += calls->last_test != test && !test->failed;
    calls->last_test = test;

    uint32_t known_edges = walk->edges.items->len;
    uint32_t edge = tally(&walk->edges, node->function, callee, node->function, test);
    calls->callees += edge == known_edges && callee != ID_NONE;
    uint32_t caller = spectrum_node(walk->spectrum, node->caller)->function;
    tally(&walk->contexts, edge, caller, node->function, test);
}

static void walk_stack(Walk *walk, const Test *test, uint32_t stack)
{
    for (uint32_t at = stack, callee = ID_NONE; at != STACK_ROOT;) {
        const StackNode *node = spectrum_node(walk->spectrum, at);
        count_call(walk, test, node, callee);
        if (walk->walked_by[at] == walk->number)
            return;
        walk->walked_by[at] = walk->number;
        callee = node->function;
        at = node->caller;
    }
}

/* The calls that were under way at a crash or an exit were made too, though they never returned. */
static void walk_test(Walk *walk, const Test *test)
{
    walk->number++;
    for (unsigned i = 0; i < test->udcs->len; i++)
        walk_stack(walk, test, g_array_index(test->udcs, uint32_t, i));
    walk_stack(walk, test, test->crash);
    walk_stack(walk, test, test->exit);
}

/* The best Ochiai score among each function's tallies. */
static double *best_scores(const Tallies *tallies, uint32_t functions, unsigned failed)
{
    const Formula *ochiai = formula_find("ochiai");
    double *best = g_new0(double, functions);
    for (unsigned i = 0; i < tallies->items->len; i++) {
        const Tally *item = &g_array_index(tallies->items, Tally, i);
        Counts counts = { .ef = item->ef, .ep = item->ep, .nf = failed - item->ef };
        best[item->function] = fmax(best[item->function], formula_score(ochiai, &counts));
    }
    return best;
}

static Tallies tallies_new(void)
{
    return (Tallies){ idmap_new(), g_array_new(false, false, sizeof(Tally)) };
}

static void walk_clear(Walk *walk)
{
    g_free(walk->is_suspect);
    g_free(walk->walked_by);
    idmap_free(walk->edges.ids);
    g_array_unref(walk->edges.items);
    idmap_free(walk->contexts.ids);
    g_array_unref(walk->contexts.items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

/* One for each function, given the @failing tests that count. Free it with g_free(). */
static Calls *calls_measure(const Spectrum *spectrum, const GPtrArray *failing)
{
    uint32_t count = names_count(spectrum->functions);
    Calls *calls = g_new0(Calls, count);
    g_auto(Walk) walk = {
        .spectrum = spectrum,
        .calls = calls,
        .is_suspect = g_new0(bool, count),
        .walked_by = g_new0(uint32_t, spectrum->nodes->len),
        .edges = tallies_new(),
        .contexts = tallies_new(),
    };

    /* The failing tests go first, so that the many others skip what those never ran. */
    for (unsigned i = 0; i < failing->len; i++)
        walk_test(&walk, failing->pdata[i]);
    for (unsigned i = 0; i < spectrum->tests->len; i++)
        if (!spectrum_test(spectrum, i)->failed)
            walk_test(&walk, spectrum_test(spectrum, i));

    g_autofree double *edges = best_scores(&walk.edges, count, failing->len);
    g_autofree double *contexts = best_scores(&walk.contexts, count, failing->len);
    for (uint32_t i = 0; i < count; i++) {
        calls[i].best_edge = edges[i];
        calls[i].best_context = contexts[i];
    }
    return calls;
}

/* How much a function's name is like those of failing tests, which are named for what they test. */

/* Words that start alike are one word: "parse", "parser" and "parsing". */
#define STEM_LETTERS 4

/* Each word of a name is compared with the others, so only so much of it is read. */
#define NAME_BYTES 4096

/* A word's first letters in lower case, a byte each. */
typedef uint32_t Stem;

/* The length of the word that @text starts with: "HTTP" in "HTTPServer", "get" in "getName". */
static size_t word_length(Slice text)
{
    size_t capitals = 0;
    while (capitals < text.len && g_ascii_isupper(text.data[capitals]))
        capitals++;
    size_t end = capitals;
    while (end < text.len && g_ascii_islower(text.data[end]))
        end++;
    return capitals > 1 && end > capitals ? capitals - 1 : end;
}

static Stem stem_of(Slice word)
{
    bool is_short_plural =
        word.len == STEM_LETTERS && g_ascii_tolower(word.data[word.len - 1]) == 's';
    Stem stem = 0;
    for (size_t i = 0; i < MIN(word.len - is_short_plural, STEM_LETTERS); i++)
        stem = stem << CHAR_BIT | (guchar)g_ascii_tolower(word.data[i]);
    return stem;
}

/* Fills @stems with those of @text's words, each once. */
static void find_stems(Slice text, GArray *stems)
{
    text = slice_head(text, NAME_BYTES);
    g_array_set_size(stems, 0);
    while (text.len) {
        Slice word = slice_head(text, word_length(text));
        text = slice_skip(text, MAX(word.len, 1));
        Stem stem = word.len > 1 ? stem_of(word) : 0;
        for (unsigned i = 0; stem && i < stems->len; i++)
            if (g_array_index(stems, Stem, i) == stem)
                stem = 0;
        if (stem)
            g_array_append_val(stems, stem);
    }
}

static uint32_t count_of(const IdMap *counts, Stem stem)
{
    uint32_t count = idmap_get(counts, stem);
    return count == ID_NONE ? 0 : count;
}

static void count_stems(IdMap *counts, Slice text, GArray *stems)
{
    find_stems(text, stems);
    for (unsigned i = 0; i < stems->len; i++) {
        Stem stem = g_array_index(stems, Stem, i);
        idmap_set(counts, stem, count_of(counts, stem) + 1);
    }
}

/* "Frame::next" of "src/frame.cc:Frame::next(int)" */
static Slice own_name(Slice frame)
{
    slice_cut(&frame, ':');
    return slice_cut(&frame, '(');
}

/* "frame" of the same. */
static Slice file_name(Slice frame)
{
    Slice path = slice_cut(&frame, ':');
    Slice name = path;
    while (path.len)
        name = slice_cut(&path, '/');
    return slice_cut(&name, '.');
}

/* Adds to @likeness, for one @part of each function's name, its words' inverse frequencies. */
static void add_part(const Names *functions, Slice (*part)(Slice frame), const IdMap *in_tests,
                     unsigned tests, double *likeness)
{
    uint32_t count = names_count(functions);
    g_autoptr(GArray) stems = g_array_new(false, false, sizeof(Stem));
    g_autoptr(IdMap) in_functions = idmap_new();
    for (uint32_t function = 0; function < count; function++)
        count_stems(in_functions, part(names_get(functions, function)), stems);

    for (uint32_t function = 0; function < count; function++) {
        find_stems(part(names_get(functions, function)), stems);
        for (unsigned i = 0; i < stems->len; i++) {
            Stem stem = g_array_index(stems, Stem, i);
            double rarity = log((count + 1.0) / count_of(in_functions, stem)) / log(count + 1.0);
            likeness[function] += rarity * count_of(in_tests, stem) / tests;
        }
    }
}

/*
 * A number for each of @functions: the words of its name and of its file's name that a @failing
 * test's name has too, on average. A word counts nearly 1 if no other function has it, and nearly 0
 * if all do. Free it with g_free().
 */
static double *likeness_measure(const Names *functions, const GPtrArray *failing)
{
    g_autoptr(GArray) stems = g_array_new(false, false, sizeof(Stem));
    g_autoptr(IdMap) in_tests = idmap_new();
    for (unsigned i = 0; i < failing->len; i++)
        count_stems(in_tests, slice_of(((const Test *)failing->pdata[i])->name), stems);

    double *likeness = g_new0(double, names_count(functions));
    add_part(functions, own_name, in_tests, failing->len, likeness);
    add_part(functions, file_name, in_tests, failing->len, likeness);
    return likeness;
}

/* The terms, and their product. */

static const struct {
    const char *name, *meaning;
} table[TERM_COUNT] = {
    [TERM_CONTEXT] = { "context", "Best Ochiai score of a call that it makes for one caller" },
    [TERM_EDGE] = { "edge", "Best Ochiai score of a call that it makes" },
    [TERM_HITS] = { "hits", "Ochiai score of the tests that ran it" },
    [TERM_LINE] = { "line", "Best Ochiai score of its lines" },
    [TERM_NAME] = { "name", "Its name or file shares rare words with a failing test" },
    [TERM_SIZE] = { "size", "It calls other functions, so it has more to get wrong" },
    [TERM_CRASH] = { "crash", "It is near the top of the stack at a crash" },
    [TERM_EXIT] = { "exit", "It is near the top of the stack at a failing exit" },
    [TERM_LAST] = { "last", "It is on one of the last stacks that reached a new function" },
};

/*
 * A term without a weight is one that the recording cannot tell. C(ef) is no term, since it added
 * nothing to these on the bugs that they were fitted to.
 */
static const double full_stack_weights[TERM_COUNT] = {
    [TERM_CONTEXT] = 0.90, [TERM_EDGE] = 0.47,  [TERM_NAME] = 4.00,
    [TERM_SIZE] = 1.93,    [TERM_CRASH] = 2.79,
};

static const double first_hit_weights[TERM_COUNT] = {
    [TERM_CONTEXT] = 1.04, [TERM_EDGE] = 0.37,  [TERM_NAME] = 4.27,
    [TERM_SIZE] = 1.76,    [TERM_CRASH] = 3.14,
};

static const double hit_weights[TERM_COUNT] = {
    [TERM_HITS] = 0.91,
    [TERM_NAME] = 4.19,
    [TERM_CRASH] = 3.83,
};

/* Imported coverage of whole functions is hits alone, with no crash stack. */
static const double function_weights[TERM_COUNT] = { [TERM_LINE] = 0.99, [TERM_NAME] = 3.99 };

/* A line stands in for a context and an edge of full stacks, so it has the weight of both. */
static const double line_weights[TERM_COUNT] = { [TERM_LINE] = 1.37, [TERM_NAME] = 4.00 };

/* Half that of a crash, since it is often the function that noticed a fault which exits. */
#define EXIT_WEIGHT 1.50

/* About that of a crash, since it counts only where no passing test tells anything. */
#define LAST_WEIGHT 3.00

/* Beyond this place from the end, the order is no reason worth giving. */
#define LAST_PLACES_NAMED 5

static double weight_of(const TermBasis *basis, TermKind term)
{
    if (term == TERM_EXIT)
        return basis->has_exit ? EXIT_WEIGHT : 0;
    if (term == TERM_LAST)
        return basis->goes_by_order ? LAST_WEIGHT : 0;
    if (basis->is_imported)
        return basis->has_lines ? line_weights[term] : function_weights[term];
    if (basis->kind == STACKS_HITS)
        return hit_weights[term];
    return basis->kind == STACKS_FIRST_HITS ? first_hit_weights[term] : full_stack_weights[term];
}

/* A test that ran nothing, such as a check of style, has no say in the kind. */
static TermBasis basis_find(const Spectrum *spectrum, const GPtrArray *failing, const Calls *calls)
{
    TermBasis basis = { .is_imported = spectrum_has_lines(spectrum) };
    basis.kind = basis.is_imported ? STACKS_HITS : STACKS_ALL;
    for (unsigned i = 0; i < spectrum->lines->len; i++)
        basis.has_lines |= g_array_index(spectrum->lines, CoveredLine, i).number != 0;

    for (unsigned i = 0; i < failing->len; i++) {
        const Test *test = failing->pdata[i];
        if (test->udcs->len)
            basis.kind = MAX(basis.kind, test->kind);
        basis.has_exit |= test->exit != STACK_ROOT;
        basis.goes_by_order |= test->kind == STACKS_FIRST_HITS && test->udcs->len;
    }
    for (uint32_t i = 0; i < names_count(spectrum->functions); i++)
        basis.goes_by_order &= calls[i].ep == 0;
    return basis;
}

static void keep_best_place(unsigned *best, unsigned place)
{
    if (!*best || place < *best)
        *best = place;
}

static void place_endings(const Spectrum *spectrum, const Test *test, TermValues *values)
{
    unsigned place = 0;
    for (uint32_t at = test->crash; at != STACK_ROOT; at = spectrum_node(spectrum, at)->caller)
        keep_best_place(&values[spectrum_node(spectrum, at)->function].crash_place, ++place);
    place = 0;
    for (uint32_t at = test->exit; at != STACK_ROOT; at = spectrum_node(spectrum, at)->caller)
        keep_best_place(&values[spectrum_node(spectrum, at)->function].exit_place, ++place);
}

/* Numbers the functions as they are met from the last stack to the first, innermost frame first. */
static void place_first_hits(const Spectrum *spectrum, const Test *test, const Test **met_by,
                             TermValues *values)
{
    unsigned place = 0;
    for (unsigned i = test->udcs->len; i-- > 0;) {
        for (uint32_t at = g_array_index(test->udcs, uint32_t, i); at != STACK_ROOT;
             at = spectrum_node(spectrum, at)->caller) {
            uint32_t function = spectrum_node(spectrum, at)->function;
            if (met_by[function] != test)
                keep_best_place(&values[function].last_place, ++place);
            met_by[function] = test;
        }
    }
}

/* The first place gets e, the next the square root of e, the third its cube root... */
static double nearness(unsigned place)
{
    return place ? exp(1.0 / place) : 1;
}

TermValues *terms_measure(const Spectrum *spectrum, const GPtrArray *failing, TermBasis *basis)
{
    uint32_t count = names_count(spectrum->functions);
    g_autofree Calls *calls = calls_measure(spectrum, failing);
    g_autofree double *likeness = likeness_measure(spectrum->functions, failing);
    *basis = basis_find(spectrum, failing, calls);

    TermValues *values = g_new0(TermValues, count);
    g_autofree const Test **met_by = g_new0(const Test *, count);
    for (unsigned i = 0; i < failing->len; i++) {
        const Test *test = failing->pdata[i];
        place_endings(spectrum, test, values);
        if (basis->goes_by_order && test->kind == STACKS_FIRST_HITS)
            place_first_hits(spectrum, test, met_by, values);
    }

    const Formula *ochiai = formula_find("ochiai");
    for (uint32_t i = 0; i < count; i++) {
        Counts counts = { .ef = calls[i].ef, .ep = calls[i].ep, .nf = failing->len - calls[i].ef };
        double *of = values[i].of;
        of[TERM_CONTEXT] = calls[i].best_context;
        of[TERM_EDGE] = calls[i].best_edge;
        of[TERM_HITS] = formula_score(ochiai, &counts);
        of[TERM_NAME] = 1 + likeness[i];
        of[TERM_SIZE] = exp(-1.0 / (1 + calls[i].callees));
        of[TERM_CRASH] = nearness(values[i].crash_place);
        of[TERM_EXIT] = nearness(values[i].exit_place);
        of[TERM_LAST] = nearness(values[i].last_place);
    }
    return values;
}

size_t terms_list(const TermBasis *basis, const TermValues *values, Term terms[TERM_COUNT])
{
    size_t count = 0;
    for (TermKind term = 0; term < TERM_COUNT; term++) {
        double weight = weight_of(basis, term);
        if (weight > 0)
            terms[count++] =
                (Term){ table[term].name, weight, table[term].meaning, values->of[term] };
    }
    return count;
}

double terms_score(const TermBasis *basis, const TermValues *values)
{
    Term terms[TERM_COUNT];
    size_t count = terms_list(basis, values, terms);
    double score = 1;
    for (size_t i = 0; i < count; i++)
        score *= pow(terms[i].value, terms[i].weight);
    return score;
}

const char *terms_reason(const TermValues *values)
{
    if (values->crash_place)
        return values->crash_place == 1 ? "crash or hang here" : "on a crash stack";
    if (values->exit_place)
        return values->exit_place == 1 ? "exit was called here" : "on the stack at exit";
    if (values->last_place == 1)
        return "the last new function reached";
    if (values->last_place && values->last_place <= LAST_PLACES_NAMED)
        return "near the last new function";
    return NULL;
}
