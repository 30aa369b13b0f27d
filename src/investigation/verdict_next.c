/* The commands of a verdict. Each works as it is typed. */
#include "base/text.h"
#include "investigation/verdict.h"

/* Long enough to stay unique in a very large history. */
#define TYPED_HASH_SIZE 12

#define SKIPPING_STATUS 125
#define ABORTING_STATUS 128

G_GNUC_PRINTF(3, 4)
static void suggest(json_t *findings, const char *why, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *command = g_strdup_vprintf(format, args);
    va_end(args);
    finding_set_text(finding_add(findings, FINDING_NEXT, command, "%s", why), "command", command);
}

static void suggest_bisection(const Dossier *dossier, const char *good, json_t *findings)
{
    /* To a bisection a death by a signal means to stop, so the crash is made a plain failure. */
    g_autofree char *script = g_strconcat(dossier->command, " || exit 1", NULL);
    g_autofree char *quoted = g_shell_quote(script);
    g_autofree char *guarded = g_strconcat("sh -c ", quoted, NULL);
    json_int_t status = json_get_integer(dossier->run, "status");
    bool is_plain = status < ABORTING_STATUS && status != SKIPPING_STATUS;
    suggest(findings,
            *good ? "It confirms the commit, in a clean copy that the command must build."
                  : "It confirms the commit, in a clean copy; the good end is a guess.",
            "%s bisect --run %lld --good %.*s -- %s", dossier->culprit,
            json_get_integer(dossier->run, "run"), TYPED_HASH_SIZE,
            *good ? good : dossier->likely_good, is_plain ? dossier->command : guarded);
}

static bool is_shallow(const Dossier *dossier)
{
    const json_t *remarks = json_object_get(dossier->answers[ENGINE_COMMITS], "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        if (strstr(json_string_value(json_array_get(remarks, i)), "--unshallow"))
            return true;
    return false;
}

/* Another version of a tool will still be there in another run. */
static bool may_pass_next_time(const json_t *findings)
{
    const json_t *machine = finding_find(findings, FINDING_MACHINE);
    return machine && !g_str_equal(json_get_text(machine, "cause"), "version");
}

static void suggest_for_failure(const Dossier *dossier, json_t *findings)
{
    const json_t *commit = finding_find(findings, FINDING_COMMIT);
    const char *hash = json_get_text(commit, "commit");
    const char *good = json_get_text(dossier->answers[ENGINE_COMMITS], "good");
    json_int_t run = json_get_integer(dossier->run, "run");

    if (*hash && json_object_get(commit, "confirmed"))
        suggest(findings, "It shows the confirmed change.", "%s show %.*s", dossier->git,
                TYPED_HASH_SIZE, hash);
    else if (dossier->command && may_pass_next_time(findings))
        suggest(findings, "See to the machine, then try again before you blame the code.",
                "%s run -- %s", dossier->culprit, dossier->command);
    else if (commit && !*hash)
        suggest(findings, "It shows the uncommitted changes.", "%s diff HEAD", dossier->git);
    else if (commit && !*good && is_shallow(dossier))
        suggest(findings, "The culprit may be older than this shallow clone.",
                "%s fetch --unshallow", dossier->git);
    else if (commit && dossier->command && (*good || dossier->likely_good))
        suggest_bisection(dossier, good, findings);
    else
        suggest(findings, "It opens the evidence.", "%s --run %lld", dossier->culprit, run);
}

void verdict_add_next(const Dossier *dossier, json_t *findings)
{
    if (finding_find(findings, FINDING_FAILURE))
        suggest_for_failure(dossier, findings);
    else if (dossier->older_red)
        suggest(findings, "This run has nothing to look into; that is the last one that failed.",
                "%s report --run %lld", dossier->culprit, dossier->older_red);
    else if (dossier->command)
        suggest(findings, "After your next change; this run is the baseline for a failure.",
                "%s run -- %s", dossier->culprit, dossier->command);
    else
        suggest(findings, "Record the tests, as in culprit run -- make check.",
                "culprit run --help");
}

/* For someone else's checkout, from its root: no path or session of this machine. */
json_t *verdict_reproduction(const Dossier *dossier)
{
    json_t *commands = json_array();
    if (!dossier->run)
        return commands;

    g_autofree char *folder = dossier->folder ? text_shell_word(dossier->folder) : NULL;
    g_autofree char *run =
        dossier->command ? g_strdup_printf("culprit%s%s run -- %s", folder ? " -C " : "",
                                           folder ? folder : "", dossier->command)
                         : g_strconcat("culprit ", json_get_text(dossier->run, "command"), NULL);
    const char *commit = json_get_text(dossier->run, "commit");
    const char *good = dossier->green;
    if (dossier->command && good && !g_str_equal(good, commit)) {
        json_array_append_new(commands, json_sprintf("git checkout %s", good));
        json_array_append_new(commands, json_text(run));
    }
    if (*commit)
        json_array_append_new(commands, json_sprintf("git checkout %s", commit));
    if (dossier->joined)
        json_array_append_new(commands, json_sprintf("culprit %s", dossier->joined));
    json_array_append_new(commands, json_text(run));
    json_array_append_new(commands, json_string("culprit report"));
    return commands;
}
