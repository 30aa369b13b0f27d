#include "szz/blind.h"

#include "base/pattern.h"

#define QUOTATION "\"[^\"]*+\"|\xe2\x80\x9c(?s:.*?)\xe2\x80\x9d"
#define TRAILER "[\\w-]+-(?:by|at|to)|cc|closes|link"

typedef struct {
    Pattern *quotation, *gap, *claim, *trailer;
} Patterns;

static void patterns_free(void *data)
{
    Patterns *patterns = data;
    pattern_free(patterns->quotation);
    pattern_free(patterns->gap);
    pattern_free(patterns->claim);
    pattern_free(patterns->trailer);
    g_free(patterns);
}

/* Compiling them would cost more than all the matching. */
static const Patterns *own_patterns(void)
{
    static GPrivate key = G_PRIVATE_INIT(patterns_free);
    Patterns *patterns = g_private_get(&key);
    if (!patterns) {
        patterns = g_new(Patterns, 1);
        *patterns = (Patterns){
            pattern_builtin(QUOTATION),
            pattern_builtin("\\n\\s*\\n"),
            pattern_builtin("(?im)\\b[0-9a-f]{7,40}\\b|^\\s*fixes:"),
            pattern_builtin("(?im)^\\h*(?:" TRAILER ")\\h*:.*$"),
        };
        g_private_set(&key, patterns);
    }
    return patterns;
}

char *message_blind(const char *message)
{
    const Patterns *patterns = own_patterns();
    g_autoptr(GString) unquoted = g_string_new(NULL);
    GString *kept = g_string_new(NULL);
    for (Slice rest = slice_of(message); rest.len;) {
        Slice gap = pattern_find(patterns->gap, rest, 0) ? pattern_group(patterns->gap, 0)
                                                         : slice_skip(rest, rest.len);
        Slice paragraph = slice_head(rest, (size_t)(gap.data - rest.data));
        rest = slice_skip(rest, paragraph.len + gap.len);
        if (pattern_find(patterns->claim, paragraph, 0))
            continue;
        /* Within a paragraph, so that a stray quote cannot pair with one of a trailer. */
        g_string_truncate(unquoted, 0);
        pattern_replace(patterns->quotation, paragraph, " ", unquoted);
        pattern_replace(patterns->trailer, slice_of_string(unquoted), "", kept);
        g_string_append(kept, "\n\n");
    }
    return g_strstrip(g_string_free(kept, false));
}

char *message_blind_phrases(const char *message)
{
    static const char *const removed[] = {
        /* A trailer, with the lines that its subject is wrapped onto. */
        ("(?im)^[ \\t]*(?:fixes|" TRAILER "|[\\w-]+-(?:id|on)|resolves|references)"
         "[ \\t]*:[^\\n(]*+(?:\\(\"[^\"]{0,300}+\")?.*(?:\\n[ \\t]+\\S.*)*+\\n?"),
        /* A hash, alone or as git describe gives it, with the subject in brackets after it. */
        "(?i)\\bg?[0-9a-f]{7,64}\\b(?:\\s*\\((?:[^()]++|\\([^()]*+\\))*+\\))?",
        /* A quotation, which in the subject of a revert may hold another. */
        ("(?<=Revert )\".*\"|" QUOTATION),
    };
    char *text = g_strdup(message);
    for (size_t i = 0; i < G_N_ELEMENTS(removed); i++) {
        g_autoptr(Pattern) pattern = pattern_builtin(removed[i]);
        GString *kept = g_string_new(NULL);
        pattern_replace(pattern, slice_of(text), "", kept);
        g_free(text);
        text = g_string_free(kept, false);
    }
    return g_strstrip(text);
}
