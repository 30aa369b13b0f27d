#include "report/reproduction.h"

#include "base/text.h"
#include "record/stored_command.h"

G_GNUC_PRINTF(2, 3)
static void add_command(json_t *commands, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *command = g_strdup_vprintf(format, args);
    va_end(args);
    json_array_append_new(commands, json_text(command));
}

static char *culprit_in_folder(const Run *run)
{
    g_autofree char *folder = run->folder ? text_shell_word(run->folder) : NULL;
    return folder ? g_strconcat("culprit -C ", folder, NULL) : g_strdup("culprit");
}

static void add_checkout(json_t *commands, const Sharing *sharing, const char *tested)
{
    if (!oid_is_set(&sharing->merged[0])) {
        if (!sharing->is_cloned) {
            add_command(commands, "# The next commit must be pushed first.");
            add_command(commands, "git fetch origin %s", tested);
        }
        add_command(commands, "git checkout %s", tested);
        return;
    }
    if (!sharing->is_cloned)
        add_command(commands, "git fetch origin %s", oid_hex(&sharing->merged[1]).text);
    add_command(commands, "git checkout %s", oid_hex(&sharing->merged[0]).text);
    add_command(commands, "git merge --no-edit %s", oid_hex(&sharing->merged[1]).text);
}

json_t *reproduction_commands(const Verdict *verdict)
{
    json_t *commands = json_array();
    const Run *run = verdict->run;
    if (!run || !run->title || run->outcome == RUN_GREEN)
        return commands;

    g_autofree char *culprit = culprit_in_folder(run);
    g_autofree char *advice = stored_command_advice(run->command);
    if (advice)
        add_command(commands, "# %s", advice);

    OidText green = oid_hex(&verdict->sharing.green);
    if (oid_is_set(&verdict->sharing.green) && g_strcmp0(green.text, run->commit) != 0) {
        add_command(commands, "git checkout %s", green.text);
        add_command(commands, "%s %s", culprit, run_request_line(run));
    }
    if (run->commit)
        add_checkout(commands, &verdict->sharing, run->commit);

    const Run *joined =
        verdict->log && verdict->log->id == run->id ? verdict->stacks : verdict->log;
    if (joined && joined->id != run->id)
        add_command(commands, "culprit %s", joined->title);
    add_command(commands, "%s %s", culprit, run_request_line(run));
    add_command(commands, "culprit report");
    return commands;
}

char *reproduction_next(const Verdict *verdict)
{
    if (!verdict->run)
        return g_strdup("culprit run --help");
    g_autofree char *culprit = culprit_in_folder(verdict->run);
    switch (verdict->next) {
    case NEXT_KEEP_RUNNING:
    case NEXT_RETRY:
        return g_strdup_printf("%s %s", culprit, run_request_line(verdict->run));
    case NEXT_SHOW_COMMIT:
        return g_strdup_printf("git show %s", oid_hex(&verdict->commit).text);
    case NEXT_UNSHALLOW:
        return g_strdup("git fetch --unshallow");
    case NEXT_PROVE:
    case NEXT_RESUME:
        return g_strdup_printf("%s why -- %s", culprit,
                               verdict->causes ? verdict->causes->command : verdict->run->command);
    default:
        return NULL;
    }
}

char *reproduction_link(const Verdict *verdict, const Finding *finding)
{
    const Sharing *sharing = &verdict->sharing;
    if (finding->kind == FINDING_COMMIT && oid_is_set(&finding->commit)) {
        bool is_blamed = oid_equal(&finding->commit, &verdict->commit);
        if (is_blamed ? !sharing->shows_blamed : !sharing->shows_tested)
            return NULL;
        return g_strconcat(sharing->forge->commit_url, oid_hex(&finding->commit).text, NULL);
    }
    if (!sharing->shows_tested || finding->is_foreign || !finding_path_is_in_project(finding->path))
        return NULL;

    g_autofree char *path = g_uri_escape_string(finding->path, "/", false);
    return g_strdup_printf("%s%s/%s#L%u", sharing->forge->file_url, verdict->run->commit, path,
                           MAX(finding->line, 1));
}
