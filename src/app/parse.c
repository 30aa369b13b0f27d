#include "app/parse.h"

#include "report/format.h"

#include <getopt.h>

/* What getopt_long() returns for an operand, and for the long form of the first Option. */
#define CODE_OPERAND 1
#define CODE_FIRST_OPTION 256

/* Whether the operands are a command of the user's, whose own options are not for us. */
static bool wraps(const Command *command)
{
    return strstr(command->operands, "-- CMD") != NULL;
}

static bool take_operand(Request *request, bool is_first, const char *word, GError **error)
{
    if (is_first) {
        request->command = *word ? command_find(word) : NULL;
        return request->command ||
               error_set(error, ERROR_USAGE, "unknown command '%s'; culprit --help lists them",
                         word);
    }
    if (request_has(request, OPTION_PASSED) && !wraps(request->command))
        return request_add(request, OPTION_PASSED, word, error);
    request_add_operand(request, word);
    return true;
}

/* getopt_long() takes any unique start of a name, which a later option could make ambiguous. */
static bool is_spelled_out(const char *word, int code)
{
    return code < CODE_FIRST_OPTION ||
           strcspn(word + 2, "=") == strlen(option_spec((Option)(code - CODE_FIRST_OPTION))->name);
}

/* @word is where the option starts. */
static bool take_option(Request *request, int code, const char *word, GError **error)
{
    if (!is_spelled_out(word, code))
        return error_set(error, ERROR_USAGE, "unknown option %s; see culprit --help", word);
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (code == CODE_FIRST_OPTION + (int)option || code == option_spec(option)->letter)
            return request_add(request, option, optarg ? optarg : "", error);

    if (code == ':')
        return error_set(error, ERROR_USAGE, "missing argument for %s; see culprit --help", word);
    if (optopt >= CODE_FIRST_OPTION)
        return error_set(error, ERROR_USAGE, "--%s takes no value; see culprit --help",
                         option_spec((Option)(optopt - CODE_FIRST_OPTION))->name);
    if (optopt)
        return error_set(error, ERROR_USAGE, "unknown option -%c; see culprit --help", optopt);
    return error_set(error, ERROR_USAGE, "unknown option %s; see culprit --help", word);
}

static bool take_words(Request *request, char **argv, GError **error)
{
    /* The "-" keeps operands in their place, and the ":" leaves the messages to us. */
    g_autoptr(GString) letters = g_string_new("-:");
    struct option names[OPTION_COUNT + 1] = { 0 };
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionSpec *spec = option_spec(option);
        names[option] =
            (struct option){ spec->name, spec->argument ? required_argument : no_argument, NULL,
                             CODE_FIRST_OPTION + (int)option };
        if (spec->letter)
            g_string_append_printf(letters, "%c%s", spec->letter, spec->argument ? ":" : "");
    }

    int count = (int)g_strv_length(argv), operands = 0;
    optind = 0;
    for (int code, at = 1; (code = getopt_long(count, argv, letters->str, names, NULL)) != -1;
         at = optind) {
        bool ok = code == CODE_OPERAND ? take_operand(request, operands++ == 0, optarg, error)
                                       : take_option(request, code, argv[at], error);
        if (!ok)
            return false;
        if (operands > 1 && wraps(request->command))
            break; /* the user's command has begun */
    }
    for (int i = optind; i < count; i++)
        if (!take_operand(request, operands++ == 0, argv[i], error))
            return false;
    return true;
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
    const char *prints_as = command->face == FACE_PROOF ? "report" : command->name;
    if (format->command && !g_str_equal(format->command, prints_as))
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
        return error_set(error, ERROR_USAGE,
                         "give either --run, or new files or a command, not both");

    unsigned readers = count_stdin(request->operands) + count_stdin(request->values[OPTION_FIXES]) +
                       count_stdin(request->values[OPTION_PASSED]);
    return readers <= 1 || command->face == FACE_PRINT || command->face == FACE_WRAPPER ||
           command->face == FACE_PROOF ||
           error_set(error, ERROR_USAGE, "standard input can be read only once; give - once");
}

Request *parse_arguments(char **argv, GError **error)
{
    g_autoptr(Request) request = request_new(command_at(0));
    if (!take_words(request, argv, error))
        return NULL;

    bool only_asks = request_has(request, OPTION_HELP) || request_has(request, OPTION_VERSION);
    return only_asks || check_request(request, error) ? g_steal_pointer(&request) : NULL;
}
