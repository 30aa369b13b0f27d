#include "ui/panes/log_filter.h"

#define HIDE "!"
#define AND_HIDE " &" HIDE

struct LogFilter {
    char *source;
    GPtrArray *patterns; /* of Pattern: the one that shows, if there is one, comes first */
    bool only_hides;
};

void log_filter_free(LogFilter *filter)
{
    g_free(filter->source);
    g_ptr_array_unref(filter->patterns);
    g_free(filter);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogFilter, log_filter_free)

LogFilter *log_filter_new(const char *source, GError **error)
{
    g_autoptr(LogFilter) filter = g_new(LogFilter, 1);
    *filter =
        (LogFilter){ g_strdup(source), g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free),
                     g_str_has_prefix(source, HIDE) };

    g_auto(GStrv) terms = g_strsplit(source + (filter->only_hides ? strlen(HIDE) : 0), AND_HIDE, 0);
    for (char **term = terms; *term; term++) {
        if (!**term)
            continue;
        Pattern *pattern = pattern_new(*term, PATTERN_SMART_CASE, error);
        if (!pattern)
            return NULL;
        g_ptr_array_add(filter->patterns, pattern);
    }
    filter->only_hides |= !terms[0] || !*terms[0];
    return g_steal_pointer(&filter);
}

const char *log_filter_source(const LogFilter *filter)
{
    return filter->source;
}

bool log_filter_only_hides(const LogFilter *filter)
{
    return filter->only_hides;
}

bool log_filter_passes(LogFilter *filter, const LogLine *line)
{
    for (unsigned i = 0; i < filter->patterns->len; i++) {
        Pattern *pattern = filter->patterns->pdata[i];
        bool must_match = i == 0 && !filter->only_hides;
        bool matches = pattern_find(pattern, slice_of(line->message), 0) ||
                       pattern_find(pattern, slice_of(line->text), 0);
        if (matches != must_match)
            return false;
    }
    return true;
}

bool log_filter_check(const LogFilter *filter, GError **error)
{
    for (unsigned i = 0; i < filter->patterns->len; i++)
        if (!pattern_check(filter->patterns->pdata[i], error))
            return false;
    return true;
}

char *log_filter_amend(const char *source, const char *text)
{
    if (!*text || !*source)
        return g_strdup(text);
    if (g_str_has_prefix(text, HIDE))
        return g_strconcat(source, " &", text, NULL);
    if (g_str_has_prefix(source, HIDE))
        return g_strconcat(text, " &", source, NULL);
    return g_strconcat(text, strstr(source, AND_HIDE), NULL);
}
