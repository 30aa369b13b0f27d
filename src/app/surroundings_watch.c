#include "app/surroundings_watch.h"

#include "app/command.h"
#include "app/home.h"
#include "base/folder.h"
#include "record/python_packages.h"
#include "record/tool_versions.h"
#include "record/untracked.h"
#include "record/variables.h"

#include <sys/random.h>

#define KEY_FILE "digest.key"

/* Of a command's words, so many are looked at for the programs that it names. */
#define MOST_WORDS 16

struct SurroundingsWatch {
    const Request *request;
    const char *root;
    Untracked *untracked;
};

/* Where it cannot be kept, the key serves one run, whose digests are then compared with none. */
static FactKey load_key(void)
{
    FactKey key;
    g_autofree char *folder = home_folder(HOME_STATE);
    g_autofree char *path = folder ? g_build_filename(folder, KEY_FILE, NULL) : NULL;
    g_autofree char *kept = NULL;
    size_t size = 0;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &kept, &size, NULL) && size == sizeof key.bytes) {
        memcpy(key.bytes, kept, size);
        return key;
    }

    if (getentropy(key.bytes, sizeof key.bytes) != 0)
        g_error("the kernel gives no random bytes");
    if (path && g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents_full(path, (const char *)key.bytes, sizeof key.bytes,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    return key;
}

/* The file itself may not be there yet. */
static void add_own(GStrvBuilder *own, const char *path)
{
    if (!path)
        return;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real = real_path(folder), *full = g_build_filename(real, name, NULL);
    g_strv_builder_add(own, full);
}

SurroundingsWatch *surroundings_watch_begin(App *app, const Request *request, const char *root)
{
    if (!app_keeps_session(app) || app_is_scratch(app))
        return NULL;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_own(builder, app_named_session(app));
    add_own(builder, request_text(request, OPTION_OUTPUT));
    for (HomeKind kind = HOME_STATE; kind <= HOME_CONFIG; kind++) {
        g_autofree char *folder = home_folder(kind);
        add_own(builder, folder);
    }
    g_auto(GStrv) own = g_strv_builder_end(builder);

    SurroundingsWatch *watch = g_new(SurroundingsWatch, 1);
    *watch = (SurroundingsWatch){ request, root, untracked_list(app_repo(app, NULL), root, own) };
    return watch;
}

void surroundings_watch_free(SurroundingsWatch *watch)
{
    untracked_free(watch->untracked);
    g_free(watch);
}

/* A script, as that of sh -c, names programs too. */
static GStrv split_words(const GPtrArray *operands)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    size_t count = 0;
    for (unsigned i = 0; i < operands->len && count < MOST_WORDS; i++) {
        g_auto(GStrv) parts = g_strsplit_set(operands->pdata[i], i ? " \t\n;&|()" : "", -1);
        for (char **part = parts; *part; part++)
            if (**part && **part != '-' && count++ < MOST_WORDS)
                g_strv_builder_add(words, *part);
    }
    return g_strv_builder_end(words);
}

static void note_settings(const Request *request, Surroundings *surroundings)
{
    int seconds = request_number(request, OPTION_TIMEOUT, 0);
    g_autofree char *timeout = g_strdup_printf("%d", seconds);
    if (seconds)
        surroundings_add(surroundings, FACT_SETTING, "--timeout", timeout);

    /* "why" gives no choice of where it runs, so that is no difference from either. */
    if (command_takes(request->command, OPTION_SCRATCH))
        surroundings_add(surroundings, FACT_SETTING, SETTING_PLACE,
                         request_has(request, OPTION_SCRATCH) ? "a scratch copy" : "the work tree");
}

Surroundings *surroundings_watch_end(const SurroundingsWatch *watch)
{
    if (!watch)
        return NULL;

    g_auto(GStrv) words = split_words(watch->request->operands);
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char *here = real_path(".");
    CommandContext context = { words, environment, here, watch->root };
    FactKey key = load_key();

    Surroundings *surroundings = surroundings_new();
    surroundings_add_key(surroundings, &key);
    note_settings(watch->request, surroundings);

    /* The interpreter that the command used goes before any that is merely on its PATH. */
    python_packages_note(&context, surroundings);
    tool_versions_note(&context, surroundings);
    variables_note(environment, &key, surroundings);
    untracked_note(watch->untracked, &key, surroundings);
    return surroundings;
}
