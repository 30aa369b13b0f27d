/*
 * The files that are read in a user's home: git's own, those that a project gives to git, and those
 * that describe installed tools. The first line has variables, and the project is in "project/".
 */
#include "base/folder.h"
#include "git/filter.h"
#include "git/ignore_revs.h"
#include "git/internal.h"
#include "git/mailmap.h"
#include "git/modules.h"
#include "git/remote.h"
#include "git/smudge.h"
#include "record/python_packages.h"
#include "record/tool_versions.h"
#include "tests/fuzz/parts.h"

#define MOST_VARIABLES 8

/* The least that makes a repository. */
#define REPOSITORY                                                                                 \
    "project/.git/HEAD\nref: refs/heads/main\n" PART_MARK                                          \
    "project/.git/objects/info/packs\n" PART_MARK "project/.git/refs/tags/.keep\n"

/* Git's settings are given once for the process, so it is lent a list whose strings change. */
static char *environment[MOST_VARIABLES + 1];

static void set_environment(const char *home, Slice *bytes)
{
    if (!environment[0])
        repo_use_environment(environment);
    for (size_t i = 0; i < MOST_VARIABLES; i++)
        g_clear_pointer(&environment[i], g_free);

    size_t count = 0;
    environment[count++] = g_strconcat("HOME=", home, NULL);
    environment[count++] = g_strdup("PATH=../.pyenv/shims:../bin");
    environment[count++] = g_strdup("GIT_CONFIG_NOSYSTEM=1");
    g_auto(GStrv) given = fuzz_take_words(bytes);
    for (char **setting = given; *setting && count < MOST_VARIABLES; setting++)
        environment[count++] = g_strdup(*setting);
}

static void check_names(Repo *repo)
{
    const char *name = "Old Name", *email = "old@example.org";
    mailmap_resolve(repo, &name, &email);
    g_assert(g_utf8_validate(name, -1, NULL) && g_utf8_validate(email, -1, NULL));

    /* Credentials end at an @. */
    g_free(repo_name(repo));
    g_autoptr(Forge) forge = forge_of_repo(repo);
    g_assert(!forge || g_str_has_prefix(forge->commit_url, "https://"));
    g_assert(!forge || !strchr(forge->commit_url, '@'));
}

static GBytes *read_own(const Repo *repo, const char *name)
{
    g_autofree char *text = installed_read(repo_root(repo), name);
    return g_bytes_new(text, text ? strlen(text) : 0);
}

/* The index, the settings that a copy gets, a submodule, and a file that passes a filter. */
static void read_modules(Repo *repo, const char *root)
{
    ScratchPlace place = { root, root, root, root };
    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(Modules) modules = modules_new(repo, &place, NULL);
    if (!modules)
        return;

    Module *project = modules_at(modules, 0), *inner;
    g_autoptr(GBytes) listed = read_own(repo, ".gitmodules");
    Oid blob = made_add(repo->made, GIT_OBJECT_BLOB, slice_of_gbytes(listed));
    modules_open(modules, project, "lib", &blob, &inner, job, NULL);

    char path[] = "data.bin";
    g_autoptr(GBytes) stored = read_own(repo, "stored");
    Wanted file = { path, project, .mode = GIT_FILEMODE_BLOB, .content = stored };
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) shown = smudge_file(&file, &place, job, &error);
    g_assert(!shown != !error);
}

static void read_repository(const char *root)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Repo) repo = repo_open(root, REPO_AT, NULL, &error);
    g_assert(!repo != !error);
    if (!repo)
        return;

    check_names(repo);
    Oid commit = { 0 };
    g_assert(!ignore_revs_configured(repo, &commit) || ignore_revs_listed(repo, &commit));
    repo_notice_rewrites(repo, NULL);
    read_modules(repo, root);
}

static void read_installed(const char *root)
{
    char command[] = "pytest", *words[] = { command, NULL };
    CommandContext context = { words, environment, root, root };
    g_autoptr(Surroundings) surroundings = surroundings_new();
    tool_versions_note(&context, surroundings);
    python_packages_note(&context, surroundings);
}

FUZZ(bytes)
{
    g_autofree char *home = g_build_filename(fuzz_folder(), "home", NULL);
    g_autofree char *root = g_build_filename(home, "project", NULL);
    g_autofree char *tools = g_build_filename(home, "bin", NULL);
    set_environment(home, &bytes);
    fuzz_write_parts(home, slice_of(REPOSITORY));
    fuzz_write_parts(home, bytes);
    if (g_file_test(tools, G_FILE_TEST_IS_DIR))
        read_installed(root);
    else
        read_repository(root);
    folder_remove(home);
}
