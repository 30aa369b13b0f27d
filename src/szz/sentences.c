#include "szz/sentences.h"

#include "szz/words.h"

#define FIX_AND_BUG (ROLE_FIX | ROLE_BUG)

/* What leads up to a word of a sentence. The sets are of Role, and fillers count for nothing. */
typedef struct {
    unsigned story;  /* of the message's earlier sentences */
    unsigned before; /* of this sentence's earlier words */
    unsigned link;   /* of the last word: "by" in "a bug introduced by commit 2508e12" */
    unsigned head;   /* of the one before that: "introduced" */
    bool is_hedged;  /* the fix or the bug is only talked about */
} Context;

static bool has_all(unsigned roles, unsigned wanted)
{
    return (roles & wanted) == wanted;
}

/* Takes the first sentence off *@rest; *@roles becomes those of all its words. */
static Slice take_sentence(Slice *rest, unsigned *roles)
{
    Slice start = *rest;
    *roles = 0;
    for (Word word; word_next(rest, &word) && !(word.roles & (ROLE_END | ROLE_BULLET));)
        *roles |= word.roles;
    return slice_head(start, start.len - rest->len);
}

/* "Tests for the fix" and "does not fix", but neither "fix the tests" nor "a test failure" */
static bool is_hedged(const Context *context, unsigned roles)
{
    if (context->before & FIX_AND_BUG)
        return context->is_hedged || (roles & ROLE_FIX && context->link & ROLE_NOT);
    if (roles & ROLE_FIX)
        return context->before & ROLE_HEDGE || context->link & ROLE_NOT;
    return roles & ROLE_BUG && context->before & ROLE_HEDGE && !(context->link & ROLE_HEDGE);
}

static void context_add(Context *context, unsigned roles)
{
    /* The tests do not govern what follows in "tests: Fix it" or "no tests, so it was broken". */
    if (roles & (ROLE_COLON | ROLE_CLAUSE) && !(context->before & FIX_AND_BUG))
        context->before &= ~(unsigned)(ROLE_HEDGE | ROLE_STOP);
    /* A revert refers to the first hash after it, and the sentence may go on to blame another. */
    if (roles & ROLE_HASH && !(context->head & ROLE_INTRODUCE))
        context->before &= ~(unsigned)ROLE_REVERT;
    if (roles & (ROLE_FILLER | ROLE_HASH | ROLE_COLON))
        return;

    context->is_hedged = is_hedged(context, roles);
    context->before |= roles;
    context->head = context->link;
    context->link = roles;
}

/* The hash is not reverted, and a preposition leads to it, so it does not start the sentence. */
static bool passes_h1(const Context *context)
{
    return context->link & ROLE_LINK && !(context->before & ROLE_REVERT);
}

/* "introduced by 2508e12", or "a regression from 2508e12" */
static bool is_explicit(const Context *context)
{
    return context->head & ROLE_INTRODUCE ||
           (context->head & ROLE_BUG && context->link & ROLE_SINCE);
}

/*
 * The paper wants a fix and a bug in the hash's own sentence. But people tell of the bug first and
 * then add "This was introduced by 2508e12", so either will do, anywhere before the hash.
 */
static bool passes_h2(const Context *context)
{
    return (context->story | context->before) & FIX_AND_BUG && !context->is_hedged;
}

/* "Fix a bug in 2508e12", but not "Fix a bug reported in 2508e12" */
static bool passes_h3(const Context *context)
{
    return has_all(context->before, FIX_AND_BUG) && !context->is_hedged &&
           !(context->before & (ROLE_HEDGE | ROLE_STOP)) &&
           (context->head & ROLE_BUG || context->link & ROLE_SINCE);
}

static void read_sentence(Slice sentence, unsigned story, GArray *hashes)
{
    Context context = { .story = story };
    for (Word word; word_next(&sentence, &word); context_add(&context, word.roles))
        if (word.roles & ROLE_HASH && passes_h1(&context) &&
            (is_explicit(&context) ? passes_h2(&context) : passes_h3(&context)))
            g_array_append_val(hashes, word.text);
}

GArray *sentences_find_hashes(Slice message)
{
    GArray *hashes = g_array_new(false, false, sizeof(Slice));
    for (unsigned story = 0, roles; message.len; story |= roles) {
        Slice sentence = take_sentence(&message, &roles);
        if (roles & ROLE_HASH)
            read_sentence(sentence, story, hashes);
    }
    return hashes;
}

/* "This fixes a crash" or "Fixes #12", but not "The crash was fixed" or "A test for the fix" */
static bool claims_fix(Slice sentence, unsigned roles)
{
    Context context = { 0 };
    if (!(roles & ROLE_FIX))
        return false;
    for (Word word; word_next(&sentence, &word); context_add(&context, word.roles))
        if (context.before & ROLE_FIX &&
            (word.roles & ROLE_BUG || (word.roles & ROLE_ISSUE && context.link & ROLE_FIX)))
            return !context.is_hedged;
    return false;
}

bool sentences_tell_of_fix(Slice message)
{
    unsigned roles;
    take_sentence(&message, &roles);
    if (roles & (ROLE_REVERT | ROLE_COSMETIC))
        return false;

    /* A subject has no room for the word "bug": it says "Fix the length check". */
    if (roles & ROLE_FIX)
        return true;

    while (message.len) {
        Slice sentence = take_sentence(&message, &roles);
        if (claims_fix(sentence, roles))
            return true;
    }
    return false;
}
