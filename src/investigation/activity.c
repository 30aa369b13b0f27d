#include "investigation/activity.h"

#include "investigation/links.h"
#include "investigation/parsed_file.h"
#include "source/definition.h"

#include <math.h>

#define MOST_COMPARED_TESTS 50
#define MOST_LOCATED_FUNCTIONS 2000

/* In a map to places in the list, for a key that several functions have. */
#define SEVERAL (ID_NONE - 1)

struct Activities {
    GPtrArray *all;
    GHashTable *by_name; /* as recorded; it owns them */

    /* These map hashes to places in the list. */
    IdMap *by_definition, *by_function, *by_line, *by_path, *by_used_name, *by_nearby_name;
    IdMap *switched;
};

const char *activity_function(const Activity *activity)
{
    const char *colon = strchr(activity->name, ':');
    return colon ? colon + 1 : activity->name;
}

static Slice path_of(const Activity *activity)
{
    return (Slice){ activity->name, strcspn(activity->name, ":") };
}

static void activity_free(void *data)
{
    Activity *activity = data;
    g_free(activity->name);
    g_clear_pointer(&activity->other_callees, g_hash_table_unref);
    g_free(activity);
}

static bool is_in_any(const Activity *activity, const GPtrArray *paths)
{
    for (unsigned i = 0; i < paths->len; i++)
        if (slice_is(path_of(activity), paths->pdata[i]))
            return true;
    return false;
}

static Activity *activity_for(Activities *activities, const char *name)
{
    Activity *activity = g_hash_table_lookup(activities->by_name, name);
    if (activity)
        return activity;
    activity = g_new0(Activity, 1);
    activity->name = g_strdup(name);
    g_ptr_array_add(activities->all, activity);
    g_hash_table_insert(activities->by_name, activity->name, activity);
    return activity;
}

/* Comparing a test with its green run. */

typedef struct {
    const char *caller; /* NULL for a function as such, whoever called it */
    const char *callee;
    uint64_t key;
} Call;

/* One test's functions and calls, each once. */
typedef struct {
    GArray *list; /* of Call */
    IdMap *keys;
} Calls;

static void calls_clear(Calls *calls)
{
    g_array_unref(calls->list);
    idmap_free(calls->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calls, calls_clear)

/* Without the path, since a file may have moved between the two runs. */
static uint64_t key_of(const char *name)
{
    return name ? hash_slice(slice_of(name + strcspn(name, ":"))) : 0;
}

static uint64_t call_key(const char *caller, const char *callee)
{
    return hash_mix(hash_mix(1, key_of(caller)), key_of(callee));
}

static void calls_add(Calls *calls, IdMap *seen, const Spectrum *spectrum, uint32_t caller,
                      uint32_t callee)
{
    uint64_t pair = (uint64_t)caller << 32 | callee;
    if (idmap_get(seen, pair) != ID_NONE)
        return;
    idmap_set(seen, pair, 0);

    Call call = { caller == ID_NONE ? NULL : names_get(spectrum->functions, caller).data,
                  names_get(spectrum->functions, callee).data };
    call.key = call_key(call.caller, call.callee);
    idmap_set(calls->keys, call.key, 0);
    g_array_append_val(calls->list, call);
}

/* @test may be NULL. */
static Calls calls_of(const Spectrum *spectrum, const Test *test)
{
    Calls calls = { g_array_new(false, false, sizeof(Call)), idmap_new() };
    g_autoptr(IdMap) visited = idmap_new();
    g_autoptr(IdMap) seen = idmap_new();
    for (unsigned i = 0; test && i < test->udcs->len; i++) {
        uint32_t stack = g_array_index(test->udcs, uint32_t, i);
        while (stack != STACK_ROOT && idmap_get(visited, stack) == ID_NONE) {
            const StackNode *node = spectrum_node(spectrum, stack);
            idmap_set(visited, stack, 0);
            calls_add(&calls, seen, spectrum, ID_NONE, node->function);
            stack = node->caller;
            if (stack != STACK_ROOT)
                calls_add(&calls, seen, spectrum, spectrum_node(spectrum, stack)->function,
                          node->function);
        }
    }
    return calls;
}

static bool calls_have(const Calls *calls, uint64_t key)
{
    return idmap_get(calls->keys, key) != ID_NONE;
}

static void note_callee(Activities *activities, Activity *caller, const char *callee, bool is_new)
{
    const char *function = activity_function(activity_for(activities, callee));
    *(is_new ? &caller->new_callee : &caller->lost_callee) = function;
    if (!caller->other_callees)
        caller->other_callees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(caller->other_callees, slice_dup(links_identifier(callee)));
}

/* Notes what @calls has and @others lacks. A caller counts only if it ran both times. */
static void note_differences(Activities *activities, const Calls *calls, const Calls *others,
                             bool is_new, double share)
{
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < calls->list->len; i++) {
        const Call *call = &g_array_index(calls->list, Call, i);
        if (calls_have(others, call->key))
            continue;
        if (!call->caller) {
            Activity *activity = activity_for(activities, call->callee);
            *(is_new ? &activity->started : &activity->stopped) += share;
            idmap_set(activities->switched, hash_slice(links_identifier(call->callee)), 0);
        } else if (calls_have(others, call_key(NULL, call->caller))) {
            Activity *caller = activity_for(activities, call->caller);
            if (g_hash_table_add(callers, caller))
                *(is_new ? &caller->new_calls : &caller->lost_calls) += share;
            note_callee(activities, caller, call->callee, is_new);
        }
    }
}

static const Test *find_test(const Spectrum *spectrum, const char *name, bool has_failed)
{
    for (unsigned i = 0; spectrum && i < spectrum->tests->len; i++)
        if (spectrum_test(spectrum, i)->failed == has_failed &&
            g_str_equal(spectrum_test(spectrum, i)->name, name))
            return spectrum_test(spectrum, i);
    return NULL;
}

static void note_crash(Activities *activities, const Spectrum *spectrum, const Test *test)
{
    unsigned place = 1;
    for (uint32_t stack = test->crash; stack != STACK_ROOT; place++) {
        const StackNode *node = spectrum_node(spectrum, stack);
        Activity *activity =
            activity_for(activities, names_get(spectrum->functions, node->function).data);
        if (!activity->crash_place || place < activity->crash_place)
            activity->crash_place = place;
        stack = node->caller;
    }
}

static void note_test(Activities *activities, const Spectrum *spectrum, const Test *test,
                      const Spectrum *green, double share)
{
    g_auto(Calls) now = calls_of(spectrum, test);
    for (unsigned i = 0; i < now.list->len; i++)
        if (!g_array_index(now.list, Call, i).caller)
            activity_for(activities, g_array_index(now.list, Call, i).callee)->ran += share;
    note_crash(activities, spectrum, test);

    const Test *passed = find_test(green, test->name, false);
    g_auto(Calls) before = calls_of(green, passed);
    if (before.list->len && now.list->len) {
        note_differences(activities, &now, &before, true, share);
        note_differences(activities, &before, &now, false, share);
    }
}

static void note_suspects(Activities *activities, const Suspects *suspects)
{
    for (size_t i = 0; i < suspects->ranked->len && suspects_at(suspects, i)->score > 0; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        Activity *activity = activity_for(activities, suspect->name);
        activity->suspicion = suspect->score / suspects_at(suspects, 0)->score;
        activity->rank = i + 1;
        activity->passing = suspect->counts.ep;
        activity->ran = fmin((double)suspect->counts.ef / MAX(suspects->failing->len, 1), 1);
    }
}

/* Finding the functions in the source. */

static uint64_t definition_key(Slice path, const char *function)
{
    return hash_mix(hash_slice(path), hash_slice(slice_of(function)));
}

static void set_first(IdMap *map, uint64_t key, uint32_t place)
{
    if (idmap_get(map, key) == ID_NONE)
        idmap_set(map, key, place);
}

static void set_only(IdMap *map, uint64_t key, uint32_t place)
{
    uint32_t known = idmap_get(map, key);
    idmap_set(map, key, known == ID_NONE || known == place ? place : SEVERAL);
}

static void index_code(Activities *activities, uint32_t place, const ParsedFile *file,
                       const Function *function)
{
    for (uint32_t line = function->first_line; line <= function->last_line; line++) {
        if (source_function_at(file->source, line) != function)
            continue;
        set_only(activities->by_line, parsed_file_line_print(file, line), place);
        Tokens tokens = source_tokens(file->source, line, line);
        for (size_t i = 0; i < tokens.count; i++)
            if (tokens.items[i].kind == TOKEN_NAME)
                set_first(activities->by_used_name, hash_slice(tokens.items[i].text), place);
    }
}

/* A table is often built from others when its file is loaded, which is before any test. */
static void index_file(Activities *activities, uint32_t place, const ParsedFile *file)
{
    Tokens tokens = source_tokens(file->source, 1, UINT32_MAX);
    for (size_t i = 1; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        bool is_defined =
            i + 1 < tokens.count && (slice_is(token[1].text, "=") || slice_is(token[1].text, "["));
        if (token->kind == TOKEN_NAME && !is_defined)
            set_first(activities->by_nearby_name, hash_slice(token->text), place);
    }
}

static void locate(Activities *activities, uint32_t place, ParsedFile *file)
{
    Activity *activity = activities->all->pdata[place];
    const char *name = activity_function(activity);
    activity->line = file ? definition_find(file->source, name) : 0;
    const Function *function =
        activity->line ? source_function_at(file->source, activity->line) : NULL;
    if (activity->ran > 0 && file && !activities_best_in(activities, file->path))
        index_file(activities, place, file);
    if (activity->ran > 0)
        set_first(activities->by_path, hash_slice(path_of(activity)), place);

    /* What ran only when green may be gone, and then something else was found by a part of its
     * name. */
    if (function && activity->ran <= 0 &&
        !slice_is(links_identifier(activity->name), function->name))
        function = NULL;
    if (function)
        name = parsed_file_name_of(file, function);

    /* A lambda is found at the function around it, which has the better right to the place. */
    uint64_t key = definition_key(path_of(activity), name);
    const Activity *holder = activities_find(activities, file ? file->path : "", name);
    if (holder && (holder->ran > activity->ran || !strchr(activity_function(holder), '<')))
        return;
    idmap_set(activities->by_definition, key, place);
    if (activity->ran > 0)
        set_only(activities->by_function, hash_slice(slice_of(name)), place);
    if (function && activity->ran > 0)
        index_code(activities, place, file, function);
}

static bool locate_all(Activities *activities, Repo *repo, const Oid *bad, Job *job, GError **error)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)parsed_file_free);
    for (uint32_t place = 0; place < activities->all->len; place++) {
        g_autofree char *path = slice_dup(path_of(activities->all->pdata[place]));
        if (!job_check(job, error))
            return false;
        if (place < MOST_LOCATED_FUNCTIONS && !g_hash_table_contains(files, path))
            g_hash_table_insert(files, g_strdup(path), parsed_file_at(repo, bad, path));
        locate(activities, place, g_hash_table_lookup(files, path));
    }
    return true;
}

Activities *activities_new(Repo *repo, const Oid *bad, const Suspects *suspects,
                           const Spectrum *red, const Spectrum *green, const GPtrArray *harnesses,
                           Job *job, GError **error)
{
    Activities *activities = g_new(Activities, 1);
    *activities = (Activities){ .all = g_ptr_array_new(),
                                .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                                 activity_free),
                                .by_definition = idmap_new(),
                                .by_function = idmap_new(),
                                .by_line = idmap_new(),
                                .by_path = idmap_new(),
                                .by_used_name = idmap_new(),
                                .by_nearby_name = idmap_new(),
                                .switched = idmap_new() };
    if (!suspects)
        return activities;

    /* The suspects come first in the list, and their counts are of all the failing tests. */
    note_suspects(activities, suspects);
    unsigned count = MIN(suspects->failing->len, MOST_COMPARED_TESTS);
    for (unsigned i = 0; i < count; i++) {
        const Test *test = find_test(red, ((const Test *)suspects->failing->pdata[i])->name, true);
        if (test)
            note_test(activities, red, test, green, 1.0 / count);
    }
    note_suspects(activities, suspects);

    for (unsigned i = activities->all->len; i-- > 0;)
        if (is_in_any(activities->all->pdata[i], harnesses))
            g_ptr_array_remove_index(activities->all, i);
    if (!locate_all(activities, repo, bad, job, error))
        g_clear_pointer(&activities, activities_free);
    return activities;
}

void activities_free(Activities *activities)
{
    g_hash_table_unref(activities->by_name);
    g_ptr_array_unref(activities->all);
    idmap_free(activities->by_definition);
    idmap_free(activities->by_function);
    idmap_free(activities->by_line);
    idmap_free(activities->by_path);
    idmap_free(activities->by_used_name);
    idmap_free(activities->by_nearby_name);
    idmap_free(activities->switched);
    g_free(activities);
}

static const Activity *look_up(const Activities *activities, const IdMap *map, uint64_t key)
{
    uint32_t place = idmap_get(map, key);
    return place < activities->all->len ? activities->all->pdata[place] : NULL;
}

const Activity *activities_find(const Activities *activities, const char *path,
                                const char *function)
{
    if (!path)
        return look_up(activities, activities->by_function, hash_slice(slice_of(function)));
    return look_up(activities, activities->by_definition, definition_key(slice_of(path), function));
}

const Activity *activities_with_line(const Activities *activities, uint64_t print)
{
    return print ? look_up(activities, activities->by_line, print) : NULL;
}

const Activity *activities_best_in(const Activities *activities, const char *path)
{
    return look_up(activities, activities->by_path, hash_slice(slice_of(path)));
}

const Activity *activities_best_user(const Activities *activities, Slice name)
{
    return look_up(activities, activities->by_used_name, hash_slice(name));
}

const Activity *activities_best_beside(const Activities *activities, Slice name)
{
    return look_up(activities, activities->by_nearby_name, hash_slice(name));
}

bool activities_have_switched(const Activities *activities, Slice name)
{
    return idmap_get(activities->switched, hash_slice(name)) != ID_NONE;
}

const GPtrArray *activities_all(const Activities *activities)
{
    return activities->all;
}
