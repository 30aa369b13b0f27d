#include "similar/ladder.h"

#include "base/pattern.h"
#include "szz/stems.h"

/* The name without its package, and the message up to where its particulars begin. */
#define EXCEPTION "\\b(\\w*(?:Exception|Error))\\b(?::[ \\t]+((?:(?!: )[^\\r\\n])*+))?"
#define ROOT_CAUSE "Caused by:?[ \\t]+[\\w.$]*?" EXCEPTION
#define CONDITION "(?i)\\b(?:if|when|while)\\b(.*)"

/* A dot parts the words of a message, but a title's file name stays whole. */
#define LETTERS "[\\w\\x80-\\xff]+"
#define MESSAGE_WORD LETTERS
#define TITLE_WORD LETTERS "(?:[.']" LETTERS ")*"

/* English words that only serve the grammar. */
#define STOP_WORD                                                                                  \
    "(?i)^(?:an?|the|this|that|these|those|all|any|both|each|few|more|most|other|some|such|same|"  \
    "own|i|me|my|we|our|you|your|he|him|his|she|her|it|its|itself|they|them|their|what|which|who|" \
    "whom|when|where|why|how|am|is|are|was|were|be|been|being|has|have|had|having|do|does|did|"    \
    "doing|can|will|should|and|but|or|nor|if|because|as|until|while|so|than|of|at|by|for|with|"    \
    "about|against|between|into|through|during|before|after|above|below|to|from|up|down|in|out|"   \
    "on|off|over|under|again|further|then|once|here|there|no|not|only|too|very|just|now|"          \
    "it's|\\w+n't)$"

#define NUMBER "^(?:\\d+|0x[[:xdigit:]]+)$"

/* Adds each match of @word in @text, unless it matches @unwanted, which may be NULL. */
static void add_words(GStrvBuilder *words, Slice text, const char *word, const char *unwanted)
{
    g_autoptr(Pattern) next = pattern_builtin(word);
    g_autoptr(Pattern) filter = unwanted ? pattern_builtin(unwanted) : NULL;

    for (size_t from = 0; text.data && pattern_find(next, text, from);) {
        Slice found = pattern_group(next, 0);
        from = (size_t)(found.data - text.data) + found.len;
        if (filter && pattern_find(filter, found, 0))
            continue;
        g_autofree char *copy = g_strndup(found.data, found.len);
        g_strv_builder_add(words, copy);
    }
}

static GStrv split(Slice text, const char *word, const char *unwanted)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_words(words, text, word, unwanted);
    return g_strv_builder_end(words);
}

/* Adds the name and message of the last exception that @pattern finds, or of its first. */
static bool add_exception(GStrvBuilder *words, Slice body, const char *pattern, bool wants_last)
{
    g_autoptr(Pattern) exception = pattern_builtin(pattern);
    Slice name = { 0 }, message = { 0 };

    for (size_t from = 0; (wants_last || !name.data) && pattern_find(exception, body, from);) {
        name = pattern_group(exception, 1);
        message = pattern_group(exception, 2);
        from = (size_t)(name.data - body.data) + name.len;
    }
    add_words(words, name, MESSAGE_WORD, NULL);
    add_words(words, message, MESSAGE_WORD, NULL);
    return name.data != NULL;
}

static GStrv exception_words(Slice body, const char *cause)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool is_found = add_exception(words, body, ROOT_CAUSE, true) ||
                    add_exception(words, body, EXCEPTION, false);

    /* Addresses and line numbers differ between two reports of one crash. */
    if (!is_found && cause)
        add_words(words, slice_of(cause), MESSAGE_WORD, NUMBER);
    return g_strv_builder_end(words);
}

static GStrv condition_words(Slice title)
{
    g_autoptr(Pattern) condition = pattern_builtin(CONDITION);
    Slice phrase = pattern_find(condition, title, 0) ? pattern_group(condition, 1) : (Slice){ 0 };
    return split(phrase, TITLE_WORD, NULL);
}

static void rung_free(void *data)
{
    Rung *rung = data;
    g_strfreev(rung->words);
    g_free(rung);
}

/* How many of @words, from the first, spell @name; or 0. Both are lists of words. */
static size_t count_spelling(char *const *words, char *const *name)
{
    size_t count = 0;
    for (; name[count]; count++)
        if (!words[count] || g_ascii_strcasecmp(words[count], name[count]) != 0)
            return 0;
    return count;
}

/* "chart.js" is one word of a title, and two of a message. */
static void drop_project(GStrv words, const char *project)
{
    g_auto(GStrv) in_title = split(slice_of(project), TITLE_WORD, NULL);
    g_auto(GStrv) in_message = split(slice_of(project), MESSAGE_WORD, NULL);
    char **kept = words;
    while (*words) {
        size_t count = MAX(count_spelling(words, in_title), count_spelling(words, in_message));
        if (!count)
            *kept++ = *words++;
        for (; count; count--)
            g_free(*words++);
    }
    *kept = NULL;
}

/* Takes the words of @rung. One that has none but the name of @project is left out. */
static bool add_rung(GPtrArray *ladder, const char *project, Rung rung)
{
    if (project)
        drop_project(rung.words, project);
    if (!rung.words[0]) {
        g_strfreev(rung.words);
        return false;
    }
    g_ptr_array_add(ladder, g_memdup2(&rung, sizeof rung));
    return true;
}

GPtrArray *ladder_build(const char *title, const char *body, const char *cause, const char *project)
{
    GPtrArray *ladder = g_ptr_array_new_with_free_func(rung_free);
    Slice heading = slice_of(title ? title : ""), text = slice_of(body ? body : "");

    add_rung(ladder, project,
             (Rung){ "exception", exception_words(text, cause), .is_body_only = true });
    if (add_rung(ladder, project,
                 (Rung){ "condition", condition_words(heading), .is_title_only = true }))
        return ladder;

    g_auto(GStrv) summary = split(heading, TITLE_WORD, STOP_WORD);
    add_rung(ladder, project, (Rung){ "summary", g_strdupv(summary), .is_title_only = true });
    add_rung(ladder, project, (Rung){ "summary", g_strdupv(summary), .is_title_only = false });
    return ladder;
}

void ladder_stem(GPtrArray *ladder)
{
    g_autoptr(Pattern) plain = pattern_builtin("^[A-Za-z][a-z]*$");
    for (unsigned i = 0; i < ladder->len; i++) {
        for (char **word = ((Rung *)ladder->pdata[i])->words; *word; word++) {
            if (!pattern_find(plain, slice_of(*word), 0))
                continue;
            g_autofree char *whole = *word;
            *whole = g_ascii_tolower(*whole);
            *word = slice_dup(stem_english(whole, strlen(whole)));
        }
    }
}
