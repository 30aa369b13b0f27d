#include "workspace/workspace.h"

#include "base/folder.h"
#include "git/snapshot.h"
#include "record/launch.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY 65534
#define COMMITS 12
#define STEPS 20

/* Every path with its kind, whether it can be run, and its content. */
#define LIST_FILES                                                                                 \
    "find . -name .git -prune -o -name kept -o -type l -printf '%p -> %l\\n' -o -type f "          \
    "\\( -perm -u+x -printf 'x %p\\n' -o -true \\) -exec cksum {} + | sort"

typedef struct {
    char *home, *root;
    Repo *repo;
    Workspace *workspace;
} Project;

static char *run(const Workspace *workspace, const char *folder, const char *script)
{
    char *words[] = { "sh", "-ec", (char *)script, NULL };
    g_auto(GStrv) ours = g_get_environ();
    g_auto(GStrv) environment =
        workspace ? workspace_environment(workspace, ours) : g_strdupv(ours);
    g_autoptr(Input) log = input_new_scratch("log", NULL);
    Launch launch = { words, environment, folder, LAUNCH_SILENT, .workspace = workspace };
    Ending ending = { 0 };
    ck_assert(launch_run(&launch, log, &ending, NULL, NULL));
    char *text = g_malloc0(input_size(log) + 1);
    input_read(log, 0, text, input_size(log), NULL);
    ck_assert_msg(ending.status == 0, "%s: %s", script, text);
    return text;
}

static void outside(const Project *project, const char *script)
{
    g_free(run(NULL, project->root, script));
}

#define assert_inside(project, script, expected)                                                   \
    assert_new_str_eq(run((project)->workspace, NULL, script), expected)

static void deny(unsigned call)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = { G_N_ELEMENTS(steps), steps };
    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

/* Each test has a process of its own, which here becomes an ordinary user's. */
static Project project_new(const char *script)
{
    if (geteuid() == 0 && setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0)
        prctl(PR_SET_DUMPABLE, 1);
    char pattern[] = "/tmp/workspace-test-XXXXXX";
    ck_assert(mkdtemp(pattern));
    Project project = { real_path(pattern) };
    project.root = g_build_filename(project.home, "project", NULL);
    g_setenv("HOME", project.home, true);
    g_setenv("TMPDIR", project.home, true);
    g_setenv("GIT_CONFIG_NOSYSTEM", "1", true);
    g_unsetenv("XDG_CONFIG_HOME");
    g_unsetenv("MAKEFLAGS");
    g_unsetenv("MAKELEVEL");
    g_unsetenv("PYTHONDONTWRITEBYTECODE");
    g_free(run(NULL, project.home,
               "git config --global user.name a; git config --global user.email a@b\n"
               "git config --global protocol.file.allow always; git init -q project"));
    outside(&project, script);
    return project;
}

static void project_open(Project *project, WorkspaceKind kind)
{
    g_autoptr(GError) error = NULL;
    project->repo = repo_open(project->root, REPO_AT, NULL, NULL);
    project->workspace = workspace_new(project->repo, kind, project->root, NULL, &error);
    ck_assert_msg(project->workspace, "%s", error ? error->message : "");
}

static void project_clear(Project *project)
{
    workspace_free(project->workspace);
    repo_free(project->repo);
    folder_remove(project->home);
    g_free(project->home);
    g_free(project->root);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Project, project_clear)

static Oid resolve(const Project *project, const char *revision)
{
    Oid commit;
    ck_assert(revision ? repo_resolve(project->repo, revision, &commit, NULL)
                       : snapshot_take(project->repo, &commit, NULL, NULL));
    return commit;
}

/* With no @revision, the uncommitted changes. */
static void show(const Project *project, const char *revision, const GArray *edits)
{
    g_autoptr(GError) error = NULL;
    Oid commit = resolve(project, revision);
    bool ok = workspace_show(project->workspace, &commit, edits, NULL, &error);
    ck_assert_msg(ok, "%s", error ? error->message : "");
}

static const char *pick(GRand *random, const char *const *choices)
{
    return choices[g_rand_int_range(random, 0, (int)g_strv_length((char **)choices))];
}

/* A few names serve in turn as files, links and folders. */
static char *random_history(GRand *random)
{
    static const char *const paths[] = { "a", "a/b", "a/b/c.txt", "d.txt", "e", "e/f", NULL };
    static const char *const kinds[] = {
        "echo $n >$p", "echo 0 >$p", "echo 0 >$p; chmod +x $p", "ln -s ../e $p", "ln -s $HOME $p",
        ":",           NULL
    };
    GString *script = g_string_new("echo '*.txt text eol=crlf' >.gitattributes\n"
                                   "echo kept >.gitignore; echo built >kept\n"
                                   "room() { [ -d $1 -a ! -L $1 ] || { rm -f $1; mkdir $1; }; }\n");
    for (unsigned n = 0; n < COMMITS; n++) {
        for (unsigned i = 0; i < 3; i++)
            g_string_append_printf(
                script,
                "n=%u p=%s; case $p in */*) room ${p%%%%/*}; room ${p%%/*}; esac\n"
                "rm -rf $p; %s\n",
                n, pick(random, paths), pick(random, kinds));
        g_string_append_printf(script, "git add -A; git commit -qm %u --allow-empty\n", n);
    }
    g_string_append(script, "git clone -q . ../clone");
    return g_string_free(script, false);
}

static void check_against_git(unsigned seed, WorkspaceKind kind, unsigned denied)
{
    static const char *const damage[] = {
        ":",
        "git ls-files | while read -r p; do [ -L $p ] || echo 7 >$p; done",
        "git ls-files | xargs rm -f; rm -rf .git",
        "git rm -qrf .; git commit -qm gone",
        "chmod -R a-w .",
        "if [ -d a -a ! -L a ]; then rm -rf a; ln -s $HOME/project a; fi; git add -A",
        NULL
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree char *history = random_history(random);
    g_auto(Project) project = project_new(history);
    /* Without a namespace, git renews the times of the objects that it borrows. */
    const char *whole = "find . -path './.git/objects/*/*' -printf '%p %m %s\\n' -o "
                        "-printf '%p %m %s %T@ %C@\\n' | sort";
    g_autofree char *before = run(NULL, project.root, whole);
    if (denied)
        deny(denied);
    project_open(&project, kind);

    for (unsigned step = 0; step < STEPS; step++) {
        g_autofree char *revision =
            g_strdup_printf("HEAD~%d", g_rand_int_range(random, 0, COMMITS));
        g_autofree char *check_out =
            g_strdup_printf("cd ../clone; git checkout -q %s; git rev-parse HEAD; %s",
                            oid_hex((Oid[]){ resolve(&project, revision) }).text, LIST_FILES);
        g_autofree char *expected = run(NULL, project.root, check_out);
        show(&project, revision, NULL);
        /* The link that the last kind of damage leaves is untracked in some commits. */
        assert_inside(&project,
                      "git diff-index --exit-code HEAD; [ ! -L a ] || git clean -qf a\n"
                      "git status --porcelain; git rev-parse HEAD; " LIST_FILES,
                      expected);
        assert_inside(&project,
                      "cat kept 2>/dev/null || :", kind == WORKSPACE_CLEAN ? "" : "built\n");
        g_free(run(project.workspace, NULL, pick(random, damage)));
    }
    assert_new_str_eq(run(NULL, project.root, whole), before);
}

TEST(it_shows_what_git_checks_out_whatever_a_command_did)
{
    check_against_git(1, WORKSPACE_AS_BUILT, 0);
}
END_TEST

TEST(it_does_so_where_there_can_be_no_overlay)
{
    check_against_git(2, WORKSPACE_AS_BUILT, SYS_setxattr);
}
END_TEST

TEST(it_does_so_where_namespaces_are_denied)
{
    check_against_git(3, WORKSPACE_AS_BUILT, SYS_unshare);
}
END_TEST

TEST(a_clean_one_does_so_without_what_was_built)
{
    check_against_git(4, WORKSPACE_CLEAN, 0);
}
END_TEST

TEST(make_and_python_see_each_change_within_one_second)
{
    g_auto(Project) project =
        project_new("printf 'all: out other\\nout: m.py\\n\\t@cp m.py out\\n' >Makefile\n"
                    "printf 'other: same\\n\\t@echo again; touch other\\n' >>Makefile; touch same\n"
                    "git add -A; for v in 1 0; do echo v=$v >m.py; git add m.py; git commit -qm x; "
                    "done; make");
    project_open(&project, WORKSPACE_AS_BUILT);
    for (unsigned step = 0; step < 10; step++) {
        show(&project, step % 2 ? "HEAD~1" : "HEAD", NULL);
        assert_inside(&project,
                      "make -s; cat out; python3 -S -c 'import m; print(m.v)'; make -q out",
                      step % 2 ? "v=1\n1\n" : "v=0\n0\n");
    }
    ck_assert(workspace_touch_sources(project.workspace, NULL));
    assert_inside(&project, "make -s; git diff-index HEAD", "again\n");
}
END_TEST

TEST(edits_are_applied_and_undone)
{
    g_auto(Project) project =
        project_new("echo '*.txt text eol=crlf' >.gitattributes; echo a >a.txt; echo b >b\n"
                    "mkdir t; echo old >t/run; chmod +x t/run; git add -A; git commit -qm 1\n"
                    "git rm -q t/run; git commit -qm 2");
    project_open(&project, WORKSPACE_AS_BUILT);
    g_autoptr(GBytes) text = g_bytes_new_static("new\n", 4);
    Oid first = resolve(&project, "HEAD~1");
    FileEdit all[] = { { "a.txt", text, first }, { "b", NULL, first }, { "t/run", text, first } };
    g_autoptr(GArray) edits = g_array_new(false, false, sizeof(FileEdit));
    show(&project, "HEAD", g_array_append_vals(edits, all, G_N_ELEMENTS(all)));
    assert_inside(&project, "test -x t/run; cat a.txt t/run; git status --porcelain",
                  "new\r\nnew\n M a.txt\n D b\n?? t/\n");
    show(&project, "HEAD", NULL);
    assert_inside(&project, "ls; cat a.txt; git status --porcelain", "a.txt\nb\na\r\n");
}
END_TEST

TEST(uncommitted_changes_come_and_go)
{
    g_auto(Project) project = project_new("mkdir s; echo 1 >s/a.c; git add -A; git commit -qm 1\n"
                                          "echo 2 >s/a.c; echo 3 >s/new.c; echo 4 >notes");
    project_open(&project, WORKSPACE_AS_BUILT);
    for (unsigned round = 0; round < 2; round++) {
        show(&project, NULL, NULL);
        assert_inside(&project, "cat s/*; git status --porcelain",
                      "2\n3\n M s/a.c\n?? notes\n?? s/new.c\n");
        show(&project, "HEAD", NULL);
        assert_inside(&project, "cat s/*; git status --porcelain", "1\n?? notes\n");
    }
}
END_TEST

TEST(an_untracked_file_returns_after_a_commit_that_tracked_its_name)
{
    g_auto(Project) project =
        project_new("echo old >config.h; git add -A; git commit -qm 1\n"
                    "git rm -q config.h; git commit -qm 2; echo own >config.h");
    project_open(&project, WORKSPACE_AS_BUILT);
    show(&project, "HEAD~1", NULL);
    assert_inside(&project, "cat config.h", "old\n");
    show(&project, "HEAD", NULL);
    assert_inside(&project, "cat config.h", "own\n");
}
END_TEST

TEST(a_submodule_follows_its_commit)
{
    g_auto(Project) project = project_new(
        "git init -q ../lib; for v in 1 2; do echo $v >../lib/v; git -C ../lib add v\n"
        "git -C ../lib commit -qm $v; done; git commit -qm none --allow-empty\n"
        "git submodule -q add $HOME/lib old; git -C old checkout -q HEAD~1; git commit -qam one\n"
        "git mv old lib; git -C lib checkout -q -; git commit -qam two\n"
        "git update-index --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm lost\n"
        "git tag lost; git reset -q HEAD~1");
    project_open(&project, WORKSPACE_AS_BUILT);
    show(&project, "HEAD~1", NULL);
    assert_inside(&project, "ls; cat old/v; git -C old log --format=%s; git status --porcelain",
                  "old\n1\n1\n");
    show(&project, "HEAD~2", NULL);
    assert_inside(&project, "ls -A", ".git\n");
    show(&project, "HEAD", NULL);
    assert_inside(&project, "ls; cat lib/v; git status --porcelain", "lib\n2\n");

    g_autoptr(GError) error = NULL;
    Oid lost = resolve(&project, "lost");
    ck_assert(!workspace_show(project.workspace, &lost, NULL, NULL, &error));
    ck_assert(error_is(error, ERROR_NOT_FOUND));
}
END_TEST

TEST(a_clean_one_is_given_the_script_that_the_command_names)
{
    g_auto(Project) project = project_new(
        "git commit -qm 1 --allow-empty; echo 'ls' >try.sh; chmod +x try.sh; touch other");
    project_open(&project, WORKSPACE_CLEAN);
    char *words[] = { "sh", "-c", "true && ./try.sh", NULL }, *none[] = { NULL };
    ck_assert(workspace_admit(project.workspace, words, none, NULL, NULL));
    show(&project, "HEAD", NULL);
    assert_inside(&project, "./try.sh", "try.sh\n");
}
END_TEST
