#include "app/request.h"

#include "app/command.h"
#include "base/text.h"
#include "record/stored_command.h"

#define DEFAULT_TOP 20

static GPtrArray *strings_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static void strings_extend(GPtrArray *to, const GPtrArray *from)
{
    for (unsigned i = 0; i < from->len; i++)
        g_ptr_array_add(to, g_strdup(from->pdata[i]));
}

Request *request_new(const Command *command)
{
    Request *request = g_new(Request, 1);
    request->command = command;
    request->operands = strings_new();
    for (Option option = 0; option < OPTION_COUNT; option++)
        request->values[option] = strings_new();
    return request;
}

Request *request_copy(const Request *request)
{
    Request *copy = request_new(request->command);
    strings_extend(copy->operands, request->operands);
    for (Option option = 0; option < OPTION_COUNT; option++)
        strings_extend(copy->values[option], request->values[option]);
    return copy;
}

void request_free(Request *request)
{
    g_ptr_array_unref(request->operands);
    for (Option option = 0; option < OPTION_COUNT; option++)
        g_ptr_array_unref(request->values[option]);
    g_free(request);
}

void request_add_operand(Request *request, const char *operand)
{
    g_ptr_array_add(request->operands, g_strdup(operand));
}

bool request_add(Request *request, Option option, const char *value, GError **error)
{
    const OptionSpec *spec = option_spec(option);
    if (spec->check && !spec->check(spec, value, error))
        return false;
    g_ptr_array_add(request->values[option], g_strdup(value));
    return true;
}

void request_set(Request *request, Option option, const char *value)
{
    g_ptr_array_set_size(request->values[option], 0);
    g_ptr_array_add(request->values[option], g_strdup(value));
}

bool request_has(const Request *request, Option option)
{
    return request->values[option]->len > 0;
}

const char *request_text(const Request *request, Option option)
{
    const GPtrArray *values = request->values[option];
    if (values->len)
        return values->pdata[values->len - 1];
    return option_spec(option)->choice ? option_spec(option)->choice(0) : NULL;
}

int request_number(const Request *request, Option option, int fallback)
{
    const char *text = request_text(request, option);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : fallback;
}

size_t request_top(const Request *request)
{
    int top = request_number(request, OPTION_TOP, DEFAULT_TOP);
    return top ? (size_t)top : SIZE_MAX;
}

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted = text_shell_word(word);
    g_string_append_printf(line, " %s", quoted);
}

char *request_quote_operands(const Request *request)
{
    g_auto(GStrv) environment = g_get_environ();
    return stored_command_from_words(request->operands, environment);
}

void request_append_option(GString *line, const Request *request, Option option)
{
    for (unsigned i = 0; i < request->values[option]->len; i++) {
        g_string_append_printf(line, " --%s", option_spec(option)->name);
        if (option_spec(option)->argument)
            append_word(line, request->values[option]->pdata[i]);
    }
}

char *request_describe(const Request *request)
{
    GString *line = g_string_new(request->command->name);
    g_autofree char *operands = request_quote_operands(request);
    if (*operands)
        g_string_append_printf(line, " %s", operands);

    for (Option option = 0; option < OPTION_FIRST_COMMON; option++)
        request_append_option(line, request, option);
    return g_string_free(line, false);
}

json_t *request_to_json(const Request *request)
{
    json_t *json = json_object();
    for (Option option = 0; option < OPTION_COUNT; option++) {
        if (!option_spec(option)->is_saved || !request_has(request, option))
            continue;
        json_t *values = json_array();
        for (unsigned i = 0; i < request->values[option]->len; i++)
            json_array_append_new(values, json_from_bytes(request->values[option]->pdata[i]));
        json_object_set_new(json, option_spec(option)->name, values);
    }
    return json;
}

Request *request_from_json(const Command *command, const json_t *json)
{
    Request *request = request_new(command);
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionSpec *spec = option_spec(option);
        const json_t *values = spec->is_saved ? json_object_get(json, spec->name) : NULL;
        for (size_t i = 0; i < json_array_size(values); i++) {
            g_autofree char *value = json_to_bytes(json_array_get(values, i));
            request_add(request, option, value, NULL);
        }
    }
    return request;
}
