/* The tables in each shell's own words. The scripts around them are in src/completions/. */
#include "tools/reference/sections.h"

/* What a shell can offer for a word. */
typedef enum {
    KIND_TEXT,
    KIND_FILE,
    KIND_FOLDER,
    KIND_REVISION,
    KIND_REVISION_OR_FILE,
    KIND_COMMAND,
} Kind;

static const struct {
    const char *name; /* for bash and fish */
    const char *zsh;
    const char *placeholders[12]; /* as help shows them, without brackets and dots */
} kinds[] = {
    [KIND_TEXT] = { "text", "( )" },
    [KIND_FILE] = { "file",
                    "_files",
                    { "FILE", "OK", "FAILED", "LOG", "SOURCE", "REPORT", "NAME|FILE",
                      "FOLDER|TABLE", "ORACLE", "CASES", "QUERIES" } },
    [KIND_FOLDER] = { "folder", "_files -/", { "DIR" } },
    [KIND_REVISION] = { "revision", "_culprit_revisions", { "REV", "FIX", "RANGE" } },
    [KIND_REVISION_OR_FILE] = { "revision-or-file",
                                "_culprit_revisions_or_files",
                                { "REV] PATH" } },
    [KIND_COMMAND] = { "command", "_normal", { "-- CMD" } },
};

static Kind kind_of(const char *usage)
{
    Slice rest = slice_of(usage + strspn(usage, "["));
    while (rest.len && strchr(".]", rest.data[rest.len - 1]))
        rest.len--;

    g_autofree char *placeholder = slice_dup(rest);
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        if (g_strv_contains(kinds[kind].placeholders, placeholder))
            return (Kind)kind;
    return KIND_TEXT;
}

/* Appends a space and one word, quoted as all three shells read it. */
G_GNUC_PRINTF(2, 3) static void add_word(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(out, " %s", quoted);
}

static char *choices_of(const OptionSpec *spec)
{
    GString *choices = g_string_new(NULL);
    for (size_t i = 0; spec->choice(i); i++)
        g_string_append_printf(choices, "%s%s", i ? " " : "", spec->choice(i));
    return g_string_free(choices, false);
}

static bool is_own(const Command *command, Option option)
{
    return command_takes(command, option) && (option < OPTION_FIRST_COMMON || !*command->name);
}

/* A place on the command line is named by the command, and any subcommand, before it. */
static void bash_place(GString *out, const char *place, const char *operands)
{
    g_string_append_printf(out, "    kinds['culprit%s%s']=%s\n", *place ? " " : "", place,
                           kinds[kind_of(operands)].name);
}

static void bash_command(GString *out, const Command *command)
{
    g_string_append_printf(out, "    options['culprit%s%s']='", *command->name ? " " : "",
                           command->name);
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (is_own(command, option))
            g_string_append_printf(out, " --%s", option_spec(option)->name);
    g_string_append(out, "'\n");
    if (!*command->name)
        return;

    g_string_append_printf(out, "    choices[culprit]+=' %s'\n", command->name);
    if (!command->subcommand)
        bash_place(out, command->name, command->operands);
    for (size_t i = 0; command->subcommand && command->subcommand(i); i++) {
        const Subcommand *subcommand = command->subcommand(i);
        g_autofree char *place = g_strjoin(" ", command->name, subcommand->name, NULL);
        g_string_append_printf(out, "    choices['culprit %s']+=' %s'\n", command->name,
                               subcommand->name);
        bash_place(out, place, subcommand->operands);
    }
}

void section_bash(GString *out)
{
    for (size_t i = 0; command_at(i); i++)
        bash_command(out, command_at(i));

    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionSpec *spec = option_spec(option);
        if (!spec->argument)
            continue;

        const char *kind = kinds[kind_of(spec->argument)].name;
        g_string_append_printf(out, "    kinds[--%s]=%s\n", spec->name, kind);
        if (spec->letter)
            g_string_append_printf(out, "    kinds[-%c]=%s\n", spec->letter, kind);
        if (spec->choice) {
            g_autofree char *choices = choices_of(spec);
            g_string_append_printf(out, "    choices[--%s]='%s'\n", spec->name, choices);
        }
    }
}

static void zsh_option(GString *out, const Command *command, const OptionSpec *spec)
{
    g_autoptr(GString) help = g_string_new(option_help(spec, command->name));
    g_string_replace(help, "]", "\\]", 0);

    g_autofree char *choices = spec->choice ? choices_of(spec) : NULL;
    g_autoptr(GString) value = g_string_new(NULL);
    if (choices)
        g_string_printf(value, ":%s:(%s)", spec->argument, choices);
    else if (spec->argument)
        g_string_printf(value, ":%s:%s", spec->argument, kinds[kind_of(spec->argument)].zsh);

    g_string_append(out, "\n           ");
    add_word(out, "*--%s%s[%s]%s", spec->name, value->len ? "=" : "", help->str, value->str);
    if (spec->letter)
        add_word(out, "*-%c%s[%s]%s", spec->letter, value->len ? "+" : "", help->str, value->str);
}

static void zsh_operands(GString *out, const char *operands)
{
    Kind kind = kind_of(operands);
    g_string_append(out, "operands=(");
    if (*operands)
        add_word(out, "%s:%s:%s", kind == KIND_COMMAND ? "(-)*::" : "*", operands, kinds[kind].zsh);
    g_string_append(out, " )");
}

static void zsh_command(GString *out, const Command *command)
{
    g_string_append_printf(out, "    '%s')\n        specs=(", command->name);
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (is_own(command, option))
            zsh_option(out, command, option_spec(option));

    g_string_append(out, " )\n        choices=(");
    for (size_t i = 1; !*command->name && command_at(i); i++)
        add_word(g_string_append(out, "\n           "), "%s:%s", command_at(i)->name,
                 command_at(i)->summary);
    for (size_t i = 0; command->subcommand && command->subcommand(i); i++)
        add_word(g_string_append(out, "\n           "), "%s:%s", command->subcommand(i)->name,
                 command->subcommand(i)->summary);

    g_string_append(out, " )\n        ");
    zsh_operands(out, command->subcommand ? "" : command->operands);
    g_string_append(out, " ;;\n");

    for (size_t i = 0; command->subcommand && command->subcommand(i); i++) {
        g_string_append_printf(out, "    '%s %s') ", command->name, command->subcommand(i)->name);
        zsh_operands(out, command->subcommand(i)->operands);
        g_string_append(out, " ;;\n");
    }
}

void section_zsh(GString *out)
{
    for (size_t i = 0; command_at(i); i++)
        zsh_command(out, command_at(i));
}

static void fish_values(GString *out, const char *usage)
{
    Kind kind = kind_of(usage);
    bool has_files = kind == KIND_FILE || kind == KIND_REVISION_OR_FILE;
    g_string_append(out, has_files ? " -F" : " -f");
    if (kind != KIND_TEXT && kind != KIND_FILE)
        add_word(g_string_append(out, " -a"), "(__culprit_offer %s)", kinds[kind].name);
}

static void fish_option(GString *out, const Command *command, const OptionSpec *spec)
{
    g_string_append_printf(out, "complete -c culprit -n '__culprit_takes_options %s' -l %s",
                           command->name, spec->name);
    if (spec->letter)
        g_string_append_printf(out, " -s %c", spec->letter);

    g_autofree char *choices = spec->choice ? choices_of(spec) : NULL;
    if (choices)
        add_word(g_string_append(out, " -x -a"), "%s", choices);
    else if (spec->argument)
        fish_values(g_string_append(out, " -r"), spec->argument);
    add_word(g_string_append(out, " -d"), "%s", option_help(spec, command->name));
    g_string_append_c(out, '\n');
}

/* Offers @name right after @before, and its @operands after that. */
static void fish_place(GString *out, const char *before, const char *name, const char *operands,
                       const char *summary)
{
    g_string_append_printf(out, "complete -c culprit -n '__culprit_is_at %s' -a %s -d", before,
                           name);
    add_word(out, "%s", summary);
    g_string_append_printf(out, "\ncomplete -c culprit -n '__culprit_is_in %s %s'", before, name);
    fish_values(out, operands);
    g_string_append_c(out, '\n');
}

static void fish_command(GString *out, const Command *command)
{
    if (*command->name)
        fish_place(out, "", command->name, command->operands, command->summary);
    if (kind_of(command->operands) == KIND_COMMAND)
        g_string_append_printf(out, "set -a __culprit_wrappers %s\n", command->name);

    for (size_t i = 0; command->subcommand && command->subcommand(i); i++) {
        const Subcommand *subcommand = command->subcommand(i);
        fish_place(out, command->name, subcommand->name, subcommand->operands, subcommand->summary);
    }
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (is_own(command, option))
            fish_option(out, command, option_spec(option));
}

void section_fish(GString *out)
{
    g_string_append(out, "set -g __culprit_wrappers\nset -g __culprit_options_with_values");
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionSpec *spec = option_spec(option);
        if (spec->argument)
            g_string_append_printf(out, " --%s", spec->name);
        if (spec->argument && spec->letter)
            g_string_append_printf(out, " -%c", spec->letter);
    }
    g_string_append_c(out, '\n');

    for (size_t i = 0; command_at(i); i++)
        fish_command(out, command_at(i));
}
