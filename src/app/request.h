/* One command with its operands and options, whether typed, saved in a session or made by a key. */
#pragma once

#include "app/options.h"
#include "base/json.h"

typedef struct Command Command;

typedef struct {
    const Command *command;
    GPtrArray *operands;             /* of strings */
    GPtrArray *values[OPTION_COUNT]; /* of strings, in the order given; "" for a flag */
} Request;

Request *request_new(const Command *command);
Request *request_copy(const Request *request);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

void request_add_operand(Request *request, const char *operand);

/* Adds a value, unless the option's table row refuses it. */
bool request_add(Request *request, Option option, const char *value, GError **error);

/* Replaces an option's values with one that is known to be good. */
void request_set(Request *request, Option option, const char *value);

bool request_has(const Request *request, Option option);

/* The last value given. Without one: the first choice, if the option has choices, or NULL. */
const char *request_text(const Request *request, Option option);
int request_number(const Request *request, Option option, int fallback);

/* How many rows of a ranking to give; SIZE_MAX for all. */
size_t request_top(const Request *request);

/* The command line that asks for it, and its operands alone, quoted for a shell and without
 * secrets. */
char *request_describe(const Request *request);
char *request_quote_operands(const Request *request);

/* Appends @option as often as it was given, each time after a space. */
void request_append_option(GString *line, const Request *request, Option option);

/* The options that shape the result, and back. A saved option that is no longer good is dropped. */
json_t *request_to_json(const Request *request);
Request *request_from_json(const Command *command, const json_t *json);
