#include "app/parse.h"

#include "report/format.h"

typedef struct {
    Request *request;
    bool has_command;
    GError *error; /* GOption would reword our errors, so they go round it */
} Parser;

static Option option_named(const char *flag)
{
    if (flag[1] == '-')
        return option_find(flag + 2);

    Option option = 0;
    while (flag[1] != option_spec(option)->letter)
        option++;
    return option;
}

static gboolean take_option(const char *flag, const char *value, void *data,
                            GError **error G_GNUC_UNUSED)
{
    Parser *parser = data;
    if (!parser->error)
        request_add(parser->request, option_named(flag), value ? value : "", &parser->error);
    return true;
}

static gboolean take_operand(const char *flag G_GNUC_UNUSED, const char *value, void *data,
                             GError **error G_GNUC_UNUSED)
{
    Parser *parser = data;
    Request *request = parser->request;
    if (parser->error)
        return true;

    if (!parser->has_command) {
        parser->has_command = true;
        request->command = *value ? command_find(value) : NULL;
        if (!request->command)
            error_set(&parser->error, ERROR_USAGE,
                      "unknown command '%s'; culprit --help lists them", value);
    } else if (request_has(request, OPTION_PASSED)) {
        request_add(request, OPTION_PASSED, value, NULL);
    } else {
        request_add_operand(request, value);
    }
    return true;
}

/* GOption keeps a callback in a data pointer, which ISO C has no cast for. */
static void *as_data(GOptionArgFunc callback)
{
    union {
        GOptionArgFunc callback;
        void *data;
    } both = { callback };
    return both.data;
}

static GOptionContext *context_for(Parser *parser)
{
    /* As file names, arguments reach us byte for byte, whatever the locale. */
    GOptionEntry entries[OPTION_COUNT + 2] = {
        [OPTION_COUNT] = { G_OPTION_REMAINING, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK,
                           as_data(take_operand), NULL, NULL },
    };
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionSpec *spec = option_spec(option);
        entries[option] = (GOptionEntry){
            .long_name = spec->name,
            .short_name = spec->letter,
            .flags = spec->argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
            .arg = G_OPTION_ARG_CALLBACK,
            .arg_data = as_data(take_option),
        };
    }

    GOptionGroup *group = g_option_group_new("", "", "", parser, NULL);
    g_option_group_add_entries(group, entries);
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_main_group(context, group);
    return context;
}

static bool takes_next_word(const char *word)
{
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionSpec *spec = option_spec(option);
        bool is_short = spec->letter && word[1] == spec->letter && !word[2];
        if (spec->argument && (is_short || (word[1] == '-' && g_str_equal(word + 2, spec->name))))
            return true;
    }
    return false;
}

/* git takes -L10,20 as well as -L 10,20, and GOption only the second. */
static GStrv detach_values(char **argv, char **end)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool may_be_option = false, has_ended = false;
    for (char **word = argv; *word && word != end; word++) {
        bool is_attached = false;
        bool awaits_value = may_be_option && **word == '-' && takes_next_word(*word);
        for (Option option = 0; may_be_option && **word == '-' && option < OPTION_COUNT; option++) {
            const OptionSpec *spec = option_spec(option);
            bool is_short = spec->letter && (*word)[1] == spec->letter;
            is_attached |= spec->argument && is_short && (*word)[2];
        }

        g_autofree char *head = g_strndup(*word, is_attached ? 2 : strlen(*word));
        g_strv_builder_add(words, head);
        if (is_attached)
            g_strv_builder_add(words, *word + 2);
        has_ended |= may_be_option && g_str_equal(*word, "--");
        may_be_option = !has_ended && !awaits_value;
    }
    return g_strv_builder_end(words);
}

/* Whether the operands are a command of the user's, whose own options are not for us. */
static bool wraps(const Command *command)
{
    return g_str_has_prefix(command->operands, "-- ");
}

/* The user's command starts at "--", or at the first word after its wrapper that is no option. */
static char **find_wrapped(char **words)
{
    const Command *command = NULL;
    for (char **word = words + 1; *word; word++) {
        if (g_str_equal(*word, "--"))
            return command ? word : NULL;
        if (**word == '-') {
            word += takes_next_word(*word) && word[1];
        } else if (command) {
            return word;
        } else {
            command = command_find(*word);
            if (!command || !wraps(command))
                return NULL;
        }
    }
    return NULL;
}

static unsigned count_stdin(const GPtrArray *paths)
{
    unsigned count = 0;
    for (unsigned i = 0; i < paths->len; i++)
        count += g_str_equal(paths->pdata[i], "-");
    return count;
}

static bool check_request(const Request *request, GError **error)
{
    const Command *command = request->command;
    const char *space = *command->name ? " " : "";
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (request_has(request, option) && !command_takes(command, option))
            return error_set(error, ERROR_USAGE, "%s takes no --%s; see culprit%s%s --help",
                             *space ? command->name : "reopening", option_spec(option)->name, space,
                             command->name);

    const Format *format = format_find(request_text(request, OPTION_FORMAT));
    if (format->command && !g_str_equal(format->command, command->name))
        return error_set(error, ERROR_USAGE, "--format %s is only for culprit %s", format->name,
                         format->command);

    unsigned count = request->operands->len;
    if (count < command->least_operands || count > command->most_operands)
        return error_set(error, ERROR_USAGE, "too %s arguments; write culprit %s %s",
                         count < command->least_operands ? "few" : "many", command->name,
                         command->operands);
    if (request_has(request, OPTION_SESSION) && request_has(request, OPTION_NO_SESSION))
        return error_set(error, ERROR_USAGE, "give either --session or --no-session");
    bool brings_evidence = count && !(wraps(command) && command->face == FACE_PRINT);
    if (request_has(request, OPTION_RUN) && (brings_evidence || request_has(request, OPTION_FIXES)))
        return error_set(error, ERROR_USAGE, "give either --run or new evidence");

    unsigned readers = count_stdin(request->operands) + count_stdin(request->values[OPTION_FIXES]) +
                       count_stdin(request->values[OPTION_PASSED]);
    return readers <= 1 || command->face == FACE_PRINT || command->face == FACE_WRAPPER ||
           error_set(error, ERROR_USAGE, "standard input can be read only once; give - once");
}

Request *parse_arguments(char **argv, GError **error)
{
    g_autoptr(Request) request = request_new(command_at(0));
    Parser parser = { .request = request };
    g_autoptr(GOptionContext) context = context_for(&parser);
    char **wrapped = find_wrapped(argv);
    g_auto(GStrv) words = detach_values(argv, wrapped);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause) && !parser.error) {
        cause->message[0] = g_ascii_tolower(cause->message[0]);
        error_set(&parser.error, ERROR_USAGE, "%s; see culprit --help", cause->message);
    }
    if (parser.error) {
        error_pass(error, &parser.error);
        return NULL;
    }

    for (char **word = wrapped; word && *word; word++)
        if (word != wrapped || !g_str_equal(*word, "--"))
            request_add_operand(request, *word);

    bool only_asks = request_has(request, OPTION_HELP) || request_has(request, OPTION_VERSION);
    return only_asks || check_request(request, error) ? g_steal_pointer(&request) : NULL;
}
