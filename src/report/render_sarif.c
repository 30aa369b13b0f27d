/* A verdict as SARIF 2.1.0: a result for each finding that blames something. */
#include "report/format.h"
#include "report/verdict_report.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static const struct {
    FindingKind kind;
    const char *id, *level, *description;
} rules[] = {
    { FINDING_FAILURE, "failure", "error", "The build or its tests failed" },
    { FINDING_MACHINE, "machine", "warning", "The machine, and not the code, may be at fault" },
    { FINDING_FUNCTION, "function", "warning", "The function most likely to be at fault" },
    { FINDING_COMMIT, "commit", "warning", "The commit most likely to have broken the tests" },
    { FINDING_LOG, "log", "warning", "The log line most likely to state the cause" },
    { FINDING_SIMILAR, "similar", "note", "A fixed bug that is like this failure" },
    { FINDING_TEST, "test", "error", "How a test or the build failed" },
    { FINDING_CRASH, "crash", "error", "Where a test crashed" },
    { FINDING_CHANGE, "change", "error", "A change that broke the tests, or may have" },
};

/* In a message, brackets would make a link and braces a placeholder. */
static json_t *message_of(const json_t *finding)
{
    const char *title = json_get_text(finding, "title");
    g_autofree char *whole =
        g_strjoin(*title ? ": " : "", title, json_get_text(finding, "why"), NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = whole; *at; at++) {
        if (strchr("[]\\", *at))
            g_string_append_c(text, '\\');
        else if (strchr("{}", *at))
            g_string_append_c(text, *at);
        g_string_append_c(text, *at);
    }
    return json_pack("{s:o}", "text", json_text(text->str));
}

/* NULL unless the finding has a place within the project. A whole file stands at its first line. */
static json_t *locations_of(const json_t *finding)
{
    const char *path = json_get_text(finding, "path");
    if (!finding_path_is_in_project(path) || json_object_get(finding, "foreign"))
        return NULL;

    g_autofree char *uri = g_uri_escape_string(path, "/", false);
    const char *function = json_get_text(finding, "function");
    return json_pack("[{s:{s:{s:s, s:s}, s:{s:I}}, s:o*}]", "physicalLocation", "artifactLocation",
                     "uri", uri, "uriBaseId", "%SRCROOT%", "region", "startLine",
                     MAX(json_get_integer(finding, "line"), 1), "logicalLocations",
                     *function ? json_pack("[{s:s, s:s}]", "name", function, "kind", "function")
                               : NULL);
}

/* Its own place, or else the best that any finding has; or NULL. */
static json_t *best_locations(const json_t *findings, const json_t *finding)
{
    static const FindingKind placed[] = { FINDING_CHANGE, FINDING_FUNCTION, FINDING_CRASH,
                                          FINDING_TEST, FINDING_LOG };
    json_t *locations = locations_of(finding);
    for (size_t i = 0; !locations && i < G_N_ELEMENTS(placed); i++)
        locations = locations_of(findings_find(findings, placed[i]));
    return locations;
}

/* Only what is known fails a check: blame is an error once it is proven, and a guess is a note. */
static const char *result_level(const json_t *finding, size_t rule)
{
    const char *certainty = json_get_text(finding, "certainty");
    if (g_str_equal(certainty, certainty_name(CERTAINTY_GUESS)))
        return "note";
    if (finding_is(finding, FINDING_CHANGE) &&
        !g_str_equal(certainty, certainty_name(CERTAINTY_PROVEN)))
        return "warning";
    return rules[rule].level;
}

/* Takes @locations. */
static json_t *result_of(json_t *finding, size_t rule, json_t *locations)
{
    return json_pack("{s:s, s:I, s:s, s:o, s:o, s:O}", "ruleId", rules[rule].id, "ruleIndex",
                     (json_int_t)rule, "level", result_level(finding, rule), "message",
                     message_of(finding), "locations", locations, "properties", finding);
}

static json_t *driver(void)
{
    json_t *described = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        json_array_append_new(described,
                              json_pack("{s:s, s:{s:s}}", "id", rules[i].id, "shortDescription",
                                        "text", rules[i].description));
    return json_pack("{s:s, s:s, s:o}", "name", PACKAGE_NAME, "version", PACKAGE_VERSION, "rules",
                     described);
}

json_t *sarif_from_verdict(const json_t *verdict)
{
    const json_t *findings = json_object_get(verdict, "findings");
    json_t *results = json_array(), *remarks = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        size_t rule = 0;
        while (rule < G_N_ELEMENTS(rules) && !finding_is(finding, rules[rule].kind))
            rule++;

        /* GitHub refuses the whole file if one result has no place. */
        bool is_result = rule < G_N_ELEMENTS(rules) && !json_object_get(finding, "aside");
        json_t *locations = is_result ? best_locations(findings, finding) : NULL;
        if (locations)
            json_array_append_new(results, result_of(finding, rule, locations));
        else
            json_array_append_new(remarks, json_pack("{s:s, s:o, s:O}", "level", "note", "message",
                                                     message_of(finding), "properties", finding));
    }

    json_t *rest = json_copy((json_t *)verdict);
    json_object_del(rest, "findings");
    return json_pack("{s:s, s:s, s:[{s:{s:o}, s:[{s:b, s:o}], s:o, s:o}]}", "$schema", SCHEMA,
                     "version", "2.1.0", "runs", "tool", "driver", driver(), "invocations",
                     "executionSuccessful", true, "toolExecutionNotifications", remarks, "results",
                     results, "properties", rest);
}
