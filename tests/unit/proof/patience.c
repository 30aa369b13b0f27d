#include "proof/patience.h"

#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void lead_session(void *data G_GNUC_UNUSED)
{
    setsid();
}

/* Whether a minute in which a shell runs the script @name uses up the patience. */
static bool runs_out_during(const char *name)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *script = g_build_filename(folder, name, NULL);
    ck_assert(g_file_set_contents(script, "echo; read line\n", -1, NULL));

    int leader, in, out;
    char started;
    ck_assert(g_spawn_async_with_pipes(NULL, (char *[]){ "/bin/sh", script, NULL }, NULL,
                                       G_SPAWN_DO_NOT_REAP_CHILD, lead_session, NULL, &leader, &in,
                                       &out, NULL, NULL));
    ck_assert_int_eq(read(out, &started, 1), 1);
    Patience patience = patience_from_runs(1, false);
    patience.last_look -= G_TIME_SPAN_MINUTE;
    bool has_run_out = patience_has_run_out(&patience, leader, 0);

    close(in);
    close(out);
    waitpid(leader, NULL, 0);
    g_remove(script);
    g_rmdir(folder);
    return has_run_out;
}

TEST(a_script_that_builds_is_no_hang_when_a_shell_runs_it)
{
    ck_assert(!runs_out_during("configure"));
    ck_assert(!runs_out_during("config.status"));
    ck_assert(!runs_out_during("libtool"));
    ck_assert(runs_out_during("run-tests"));
}

/* Whether it has run out after @seconds in which the command has @printed so much. */
static bool runs_out_after(int seconds, uint64_t printed, bool has_passed)
{
    Patience patience = patience_from_runs(G_TIME_SPAN_SECOND, has_passed);
    patience.last_look = g_get_monotonic_time() - seconds * G_TIME_SPAN_SECOND;
    return patience_has_run_out(&patience, -1, printed);
}

TEST(a_suite_that_has_only_failed_early_may_take_long_while_it_prints)
{
    ck_assert(!runs_out_after(60, 1, false));
    ck_assert(runs_out_after(60, 0, false));
    ck_assert(runs_out_after(600, 1, false));
    ck_assert(runs_out_after(5, 1, true));
}
