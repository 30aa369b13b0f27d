#include "investigation/verdict_code.h"

#include "git/snapshot.h"
#include "git/tree.h"
#include "investigation/writers.h"
#include "source/definition.h"
#include "source/test_path.h"

bool verdict_doubts_code(const Verdict *verdict)
{
    for (unsigned i = 0; i < verdict->machine->len; i++) {
        const MachineFault *fault = verdict->machine->pdata[i];
        if (machine_fault_comes_first(fault) || fault->cause == MACHINE_FLAKY ||
            fault->is_same_code)
            return true;
    }
    return verdict->run->outcome == RUN_INTERRUPTED;
}

/* A function as a diff or a crash names it. Its path and name may be NULL. */
typedef struct {
    const char *path, *name;
    uint32_t line; /* within it, or 0 */
} Site;

static Site site_of_hunk(const SuspectHunk *hunk)
{
    return hunk ? (Site){ hunk->path, hunk->function, hunk->line } : (Site){ 0 };
}

/* Where a crash's report names no function, its site is the file. */
static Site site_of_crash(const Verdict *verdict)
{
    const Failure *crashed = verdict_crashed(verdict);
    if (!crashed || !crashed->path || !crashed->site || path_is_test(crashed->path) ||
        (strchr(crashed->site, '.') && g_str_has_suffix(crashed->path, crashed->site)))
        return (Site){ 0 };
    return (Site){ crashed->path, crashed->site, crashed->line };
}

static SourceFile *open_tested(const Verdict *verdict, const Project *project, const char *path)
{
    Oid tested = run_tested_commit(verdict->run);
    return source_file_open(project, &tested, path, NULL);
}

/* Whether @suspect is the function at @site, and not a namesake such as an overload. */
static bool is_at(const Verdict *verdict, const Project *project, const char *suspect, Site site)
{
    Slice function = slice_of(suspect), path = slice_cut(&function, ':');
    if (!site.name || !slice_is(path, site.path) ||
        !slice_equal(links_identifier(suspect), links_identifier(site.name)))
        return false;

    g_autoptr(SourceFile) file = open_tested(verdict, project, site.path);
    if (!file)
        return true;
    g_autoptr(Source) source = source_new(file->file.path, file->blob->text);
    const Function *found = source_function_at(source, site.line);
    uint32_t defined = definition_find(source, function.data);
    return !found || !slice_is(links_identifier(site.name), found->name) || !defined ||
           source_function_at(source, defined) == found;
}

static bool is_ruled_out(const Verdict *verdict, const char *function)
{
    return marks_find(verdict->marks, MARK_ON_FUNCTION, function) == MARK_RULED_OUT;
}

/* The recording's name for the function at @site, or else the ranking's, or one made of @site. */
static char *name_at(const Verdict *verdict, const Project *project, Site site)
{
    for (size_t i = 0; verdict->suspects && i < verdict->suspects->ranked->len; i++)
        if (is_at(verdict, project, suspects_at(verdict->suspects, i)->name, site))
            return g_strdup(suspects_at(verdict->suspects, i)->name);
    const SuspectFunction *ranked;
    for (size_t i = 0; verdict->commits && (ranked = suspect_function_at(verdict->commits, i)); i++)
        if (is_at(verdict, project, ranked->name, site))
            return g_strdup(ranked->name);
    return site.name ? g_strjoin(":", site.path, site.name, NULL) : NULL;
}

/* Takes @name, which may be NULL. One that is ruled out is passed over. */
static bool blame(Verdict *verdict, char *name)
{
    g_autofree char *taken = name;
    if (!name || is_ruled_out(verdict, name))
        return false;
    verdict->function.name = g_steal_pointer(&taken);
    return true;
}

static const SuspectHunk *first_hunk(const Verdict *verdict, const Project *project,
                                     const GArray *hunks)
{
    const SuspectHunk *hunk;
    for (size_t i = 0; hunks && (hunk = suspect_hunk_at(hunks, i)); i++) {
        if (hunk->is_layout || !commit_is_same(&hunk->commit, &verdict->commit) ||
            marks_find_hunk(verdict->marks, oid_hex(&hunk->commit).text, hunk->commit_path,
                            hunk->lines.new_start) == MARK_RULED_OUT)
            continue;
        g_autofree char *function = name_at(verdict, project, site_of_hunk(hunk));
        if (!function || !is_ruled_out(verdict, function))
            return hunk;
    }
    return NULL;
}

/* The first commit of a history, or of a shallow clone, changed nothing: it has all the lines. */
static bool has_parent(Repo *repo, const Oid *oid)
{
    Commit commit = { 0 };
    return oid_is_uncommitted(oid) ||
           (commit_load(repo, oid, &commit, NULL) && commit.parent_count);
}

static void pick_change(Verdict *verdict, Investigation *investigation, Job *job)
{
    const Project *project = investigation_project(investigation);
    const SuspectCommits *commits = verdict->commits;
    if (!commits || !oid_is_set(&verdict->commit) || !has_parent(project->repo, &verdict->commit))
        return;

    verdict->change = first_hunk(verdict, project, commits->hunks);
    if (verdict->change && verdict->change == suspect_hunk_at(commits->hunks, 0) &&
        !verdict_doubts_code(verdict))
        verdict->change_certainty = commits->hunk_certainty;
    verdict->commit_certainty = MAX(verdict->commit_certainty, verdict->change_certainty);
    if (!verdict->change) {
        verdict->commit_hunks = investigation_hunks(investigation, &verdict->commit, job, NULL);
        verdict->change = first_hunk(verdict, project, verdict->commit_hunks);
    }
}

static bool is_product(const char *function)
{
    g_autofree char *path = g_strndup(function, strcspn(function, ":"));
    return !path_is_test(path);
}

/* Among tests that all fail, having run a function says nothing against it. */
static bool has_signal(const Verdict *verdict, const Project *project, const char *function)
{
    const SuspectCommits *commits = verdict->commits;
    if (commits && (oid_is_set(&commits->range.base) || commits->function_certainty))
        return true;
    if (!verdict->suspects || verdict->suspects->spectrum->passed)
        return true;
    if (oid_is_uncommitted(&verdict->commit) &&
        is_at(verdict, project, function, site_of_hunk(verdict->change)))
        return true;

    for (size_t i = 0; i < verdict->suspects->ranked->len; i++) {
        const Suspect *suspect = suspects_at(verdict->suspects, i);
        if (g_str_equal(suspect->name, function) &&
            (suspect->values.crash_place || suspect->values.exit_place) && is_product(function))
            return true;
    }
    g_autoptr(GArray) mentions = links_mentions(verdict->highlights, function);
    return mentions->len && is_product(function);
}

/* The first of the joint ranking, or else of the suspects; or NULL. */
static const char *ranked_function(const Verdict *verdict)
{
    const SuspectFunction *ranked;
    for (size_t i = 0; verdict->commits && (ranked = suspect_function_at(verdict->commits, i)); i++)
        if (!is_ruled_out(verdict, ranked->name))
            return ranked->name;
    size_t rank = verdict->best[ENGINE_SUSPECTS].rank;
    return rank ? suspects_at(verdict->suspects, rank - 1)->name : NULL;
}

/* Where the code crashed is known, and so it comes before a guess at what changed. */
static void guess_function(Verdict *verdict, const Project *project)
{
    Site changed = site_of_hunk(verdict->change);
    if (verdict->change_certainty && blame(verdict, name_at(verdict, project, changed)))
        return;
    if (blame(verdict, name_at(verdict, project, site_of_crash(verdict))))
        return;

    const char *ranked = ranked_function(verdict);
    if (ranked && !has_signal(verdict, project, ranked)) {
        verdict->best[ENGINE_SUSPECTS] = (BestRow){ .lack = LACK_SIGNAL };
        verdict->change = NULL;
    } else if (ranked && !blame(verdict, name_at(verdict, project, changed))) {
        blame(verdict, g_strdup(ranked));
    }
}

/* Once the lines are known, the function that holds them is blamed, and no other is. */
static void take_proven_function(Verdict *verdict, const Project *project, const Cause *cause)
{
    BestRow *pick = &verdict->best[ENGINE_SUSPECTS];
    g_clear_error(&pick->error);
    *pick = (BestRow){ .lack = LACK_SETTLED };
    for (size_t place = 0; verdict->suspects && place < verdict->suspects->ranked->len; place++) {
        const char *name = suspects_at(verdict->suspects, place)->name;
        for (unsigned i = 0; i < cause->hunks->len; i++) {
            const FaultyHunk *hunk = cause_hunk(cause, i);
            if (is_at(verdict, project, name, (Site){ hunk->path, hunk->function, hunk->line })) {
                verdict->function = (BlamedFunction){ g_strdup(name), .holds_change = true,
                                                      .certainty = cause->hunks_certainty };
                return;
            }
        }
    }
}

/* The line of the function's name; 0 if the file does not define it. */
static uint32_t line_of_function(const SourceFile *file, const char *name)
{
    g_autoptr(Source) source = source_new(file->file.path, file->blob->text);
    return definition_find(source, name);
}

static void describe_function(Verdict *verdict, const Project *project)
{
    BlamedFunction *function = &verdict->function;
    BestRow *pick = &verdict->best[ENGINE_SUSPECTS];
    g_clear_error(&pick->error);
    *pick = (BestRow){ .is_confirmed = pick->is_confirmed };
    for (size_t i = 0; verdict->suspects && i < verdict->suspects->ranked->len; i++)
        if (g_str_equal(suspects_at(verdict->suspects, i)->name, function->name))
            pick->rank = i + 1;

    const SuspectCommits *commits = verdict->commits;
    for (size_t i = 0; commits && i < commits->functions->len; i++) {
        if (!g_str_equal(suspect_function_at(commits, i)->name, function->name))
            continue;
        function->ranked = suspect_function_at(commits, i);
        if (!i && !verdict_doubts_code(verdict))
            function->certainty = MAX(function->certainty, commits->function_certainty);
    }
    function->has_crashed = is_at(verdict, project, function->name, site_of_crash(verdict));
    if (is_at(verdict, project, function->name, site_of_hunk(verdict->change))) {
        function->holds_change = true;
        function->certainty = MAX(function->certainty, verdict->change_certainty);
    }

    /* A path may hold a colon, which only the ranking knows. */
    const char *known = function->ranked ? function->ranked->path : "";
    bool is_known =
        *known && g_str_has_prefix(function->name, known) && function->name[strlen(known)] == ':';
    g_autofree char *path =
        g_strndup(function->name, is_known ? strlen(known) : strcspn(function->name, ":"));
    g_autoptr(SourceFile) file = open_tested(verdict, project, path);
    function->own_name = slice_skip(slice_of(function->name), strlen(path) + 1).data;
    function->is_foreign = project->repo && !file;
    function->place.path = file ? file->file.path : g_intern_string(path);
    function->place.line = pick->rank ? suspects_at(verdict->suspects, pick->rank - 1)->line : 0;
    if (file && !function->place.line)
        function->place.line = line_of_function(file, function->own_name);
}

void verdict_pick_code(Verdict *verdict, Investigation *investigation, Job *job)
{
    const Project *project = investigation_project(investigation);
    const Cause *cause = causes_at(verdict->causes, 0);
    BestRow *pick = &verdict->best[ENGINE_SUSPECTS];
    bool has_hunks = cause && cause->hunks->len;
    if (!has_hunks)
        pick_change(verdict, investigation, job);

    if (pick->is_confirmed) {
        verdict->function.name = g_strdup(suspects_at(verdict->suspects, pick->rank - 1)->name);
        verdict->function.certainty = CERTAINTY_LIKELY;
    } else if (has_hunks) {
        take_proven_function(verdict, project, cause);
    } else {
        guess_function(verdict, project);
    }
    if (verdict->function.name)
        describe_function(verdict, project);
    else if (!pick->lack)
        *pick = (BestRow){ .lack = LACK_RULED_OUT };

    /* Every commit has a first hunk, though nothing may speak for it. */
    if (verdict->change && !verdict->change->reasons->len && !verdict->function.holds_change)
        verdict->change = NULL;
}

static bool wrote_function(const Verdict *verdict, const Oid *commit)
{
    const SuspectCommits *writers = verdict->function.writers;
    for (size_t i = 0; writers && i < writers->ranked->len; i++)
        if (commit_is_same(&suspect_commit_at(writers, i)->commit, commit))
            return true;
    return false;
}

void verdict_find_writers(Verdict *verdict, const Project *project, Job *job)
{
    BlamedFunction *function = &verdict->function;
    if (!function->name || !verdict->commits)
        return;

    Oid tip = verdict->commits->range.tip;
    FileVersion file;
    if ((oid_is_uncommitted(&tip) && !snapshot_take(project->repo, &tip, job, NULL)) ||
        !tree_file_at(project->repo, &tip, function->place.path, &file, NULL))
        return;
    function->writers = writers_of_function(project->repo, &file, function->own_name,
                                            function->place.line, job, NULL);
    verdict->commit_wrote_function =
        oid_is_set(&verdict->commit) && wrote_function(verdict, &verdict->commit);
}

Likeness verdict_likeness(const Verdict *verdict, const Match *match)
{
    const Failures *failures = verdict->failures;
    for (unsigned i = 0; failures && i < failures->all->len; i++)
        if (links_share_error(match->terms, failures_at(failures, i)->message))
            return LIKENESS_ERROR;
    size_t line = verdict->best[ENGINE_LOG].rank;
    if (line && !(failures && failures_has_tests(failures) && failures_at(failures, 0)->message) &&
        links_share_error(match->terms, highlights_line(verdict->highlights, line - 1)->message))
        return LIKENESS_ERROR;

    /* An old fix of a function that is only a guess is a guess twice over. */
    if (!verdict->function.certainty && !verdict->function.has_crashed)
        return LIKENESS_NONE;
    const char *function = verdict->function.name, *hash = match->bug->fix_commit;
    Oid fix;
    if (hash && oid_parse(slice_of(hash), &fix) && wrote_function(verdict, &fix))
        return LIKENESS_LINES;
    if (function && links_text_names(slice_of(match->bug->title), function))
        return LIKENESS_NAME;
    return LIKENESS_NONE;
}
