#include "app/app.h"
#include "app/command.h"

#include "app/home.h"
#include "base/secrets.h"
#include "investigation/stale.h"

#include <glib/gstdio.h>

struct App {
    bool keeps_session;
    int reopened_run;
    char *named_session;
    TempFolder *scratch;
    char *cache_folder;
    char *corpus;
    Investigations *investigations;

    GRecMutex lock; /* guards the rest */
    Repo *repo;
    Project project;
    Input *piped;
    Session *session;
    char *folder;
    char *state_folder;
    SessionDir dir;
};

static bool enter(const char *folder, GError **error)
{
    return g_chdir(folder) == 0 || error_from_errno(error, "cannot enter %s", folder);
}

App *app_new(const Request *request, GError **error)
{
    secrets_know_environment();
    const GPtrArray *folders = request->values[OPTION_DIRECTORY];
    for (unsigned i = 0; i < folders->len; i++)
        if (!enter(folders->pdata[i], error))
            return NULL;

    const char *named = request_text(request, OPTION_SESSION);
    named = named ? named : g_getenv("CULPRIT_SESSION");

    App *app = g_new0(App, 1);
    app->keeps_session = !request_has(request, OPTION_NO_SESSION);
    app->reopened_run =
        request->command == command_at(0) ? request_number(request, OPTION_RUN, 0) : 0;
    app->named_session = named && *named ? g_canonicalize_filename(named, NULL) : NULL;
    app->state_folder = home_folder(HOME_STATE);
    app->cache_folder = home_folder(HOME_CACHE);
    g_autofree char *data = home_folder(HOME_DATA);
    app->corpus = data ? g_build_filename(data, "corpus.db", NULL) : NULL;
    app->investigations = investigations_new();
    g_rec_mutex_init(&app->lock);
    return app;
}

static void write_counts(App *app)
{
    const char *path = g_getenv("CULPRIT_COUNTS_FILE");
    g_autoptr(GString) counts = g_string_new(NULL);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        g_string_append_printf(counts, "%s %u\n", engine_command(engine),
                               investigations_count(app->investigations, engine));
    if (path)
        g_file_set_contents(path, counts->str, -1, NULL);
}

void app_free(App *app)
{
    write_counts(app);
    investigations_free(app->investigations);
    g_clear_pointer(&app->session, session_close);
    g_clear_pointer(&app->repo, repo_free);
    g_clear_pointer(&app->piped, input_unref);
    g_clear_pointer(&app->scratch, temp_folder_free);

    g_rec_mutex_clear(&app->lock);
    g_free(app->named_session);
    g_free(app->cache_folder);
    g_free(app->corpus);
    g_free(app->folder);
    g_free(app->state_folder);
    g_free(app);
}

bool app_move(App *app, const char *folder, const char *session_file, TempFolder *scratch,
              GError **error)
{
    g_assert(!app->repo && !app->session && !app->folder);
    app->scratch = scratch;
    if (scratch)
        g_clear_pointer(&app->cache_folder, g_free);
    app->keeps_session = true;
    g_free(app->named_session);
    app->named_session = g_strdup(session_file);
    return enter(folder, error);
}

bool app_is_scratch(const App *app)
{
    return app->scratch != NULL;
}

Repo *app_repo(App *app, GError **error)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    if (!app->repo) {
        g_autofree char *here = g_get_current_dir();
        app->repo = repo_open(here, REPO_AROUND, app->cache_folder, error);
    }
    return app->repo;
}

const Project *app_project(App *app)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    if (!app->project.root)
        app->project =
            (Project){ app_repo(app, NULL), app_folder(app), app->cache_folder, app->corpus };
    return &app->project;
}

Investigations *app_investigations(App *app)
{
    return app->investigations;
}

void app_keep_piped(App *app, Input *input)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    app->piped = app->piped ? app->piped : input_ref(input);
}

Input *app_piped(App *app)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    return app->piped;
}

const char *app_cache_folder(const App *app)
{
    return app->cache_folder;
}

const char *app_folder(App *app)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    if (!app->folder)
        app->folder = app_repo(app, NULL) ? g_strdup(repo_root(app->repo)) : g_get_current_dir();
    return app->folder;
}

const SessionDir *app_session_dir(App *app)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    if (!app->dir.folder)
        app->dir = (SessionDir){ app->state_folder, app_folder(app) };
    return &app->dir;
}

static Session *open_session(App *app, SessionNeed need, GError **error)
{
    if (!app->keeps_session) {
        error_set(error, ERROR_NOT_FOUND, "this needs a session; leave out --no-session");
        return NULL;
    }

    g_autofree char *path = app->named_session ? g_strdup(app->named_session)
                                               : session_dir_current(app_session_dir(app));
    if (need == SESSION_EXISTING && !(path && g_file_test(path, G_FILE_TEST_EXISTS))) {
        error_set(
            error, ERROR_NOT_FOUND,
            "%s has no session yet; start one with culprit why -- make check, or try culprit demo",
            app_folder(app));
        return NULL;
    }
    if (!app->named_session && !session_dir_make(app_session_dir(app), error))
        return NULL;
    return session_open(path, app_folder(app), error);
}

Session *app_session(App *app, SessionNeed need, GError **error)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&app->lock);
    if (!app->session)
        app->session = open_session(app, need, error);
    return app->session;
}

/* There being none is no failure. */
static bool find_session(App *app, Session **session, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *session = app_session(app, SESSION_EXISTING, &cause);
    return *session || error_is(cause, ERROR_NOT_FOUND) || error_pass(error, &cause);
}

GPtrArray *app_runs(App *app, GError **error)
{
    Session *session;
    if (!find_session(app, &session, error))
        return NULL;
    return session ? session_list_runs(session, error) : g_ptr_array_new();
}

bool app_notes(App *app, Notes **notes, Job *job, GError **error)
{
    Session *session;
    if (!find_session(app, &session, error))
        return false;
    *notes = session ? session_load_notes(session, error) : NULL;
    return !session || (*notes && stale_check(app_project(app), session, *notes, job, error));
}

bool app_keeps_session(const App *app)
{
    return app->keeps_session;
}

const char *app_named_session(const App *app)
{
    return app->named_session;
}

int app_reopened_run(const App *app)
{
    return g_atomic_int_get(&app->reopened_run);
}

void app_reopen_latest(App *app)
{
    g_atomic_int_set(&app->reopened_run, 0);
}
