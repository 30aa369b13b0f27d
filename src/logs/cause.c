/*
 * Failures come in two kinds. A build fails with a burst of errors, of which the first that says
 * something specific matters. A service fails with one quiet line amid normal traffic, perhaps
 * under a flood from a logger that was switched on, and the paper's context finds that line. So a
 * new line earns points either for sounding like a cause or, if it does not, for its context.
 */
#include "logs/cause.h"

#define ALARMS (CUE_ERROR_WORD | CUE_ERROR_LEVEL | CUE_TROUBLE | CUE_ROOT_CAUSE)

/* A template that recurs this often, where the context is this low, is part of a flood. */
#define FLOOD_LINES 5
#define FLOOD_CONTEXT 0.05

typedef struct {
    double score;
    GArray *terms;
} Tally;

static void add(Tally *tally, bool applies, double points, const char *reason)
{
    tally->score += applies ? points : 0;
    if (applies && tally->terms)
        g_array_append_vals(tally->terms, &((CauseTerm){ reason, points }), 1);
}

static bool is_alarming(Cues cues)
{
    return (cues & ALARMS) ||
           ((cues & CUE_PLACE) && (cues & CUE_AFTER_FAILURE_NOTICE) && !(cues & CUE_WARNING));
}

static void add_alarm(Tally *tally, Cues cues)
{
    add(tally, true, 3, "it sounds like an error");
    add(tally, cues & CUE_TROUBLE, 0.5, "it says what went wrong");
    add(tally, cues & CUE_PLACE, 1, "it names a file and a line");
    add(tally, cues & CUE_ROOT_CAUSE, 1.5, "it is the root cause of a crash or a diagnostic");
    add(tally, (cues & CUE_WARNING) && !(cues & (CUE_ERROR_LEVEL | CUE_ROOT_CAUSE)), -1.5,
        "it is only a warning");
    add(tally, cues & CUE_FAILURE_NOTICE, -1, "it says that something failed, but not why");
    add(tally, cues & CUE_WRAPPER, -3, "it passes on an exit status, or gives advice");
    add(tally, (cues & CUE_IN_CRASH) && !(cues & CUE_ROOT_CAUSE), -1,
        "its trace has a deeper cause");
}

double cause_score(const LogSet *set, LineId line, double context, GArray *terms)
{
    const LineFacts *facts = log_set_facts(set, line);
    Cues cues = facts->cues;
    Occurrences seen = log_set_occurrences(set, facts->template);
    Tally tally = { 0, terms };
    if (!(cues & CUE_NEW_TEXT)) {
        add(&tally, true, log_set_susp(set, facts->template) - 8,
            "a passing run has this line too");
        return tally.score;
    }

    add(&tally, set->passed, 3, "no passing run has this line");
    add(&tally, set->passed && (!seen.pass || (cues & CUE_NEW_WORD)), 1,
        seen.pass ? "it has a word that no passing run has" : "no passing run has one like it");
    if (is_alarming(cues)) {
        add_alarm(&tally, cues);
    } else {
        add(&tally, context > 0, 2 * context, "it stands amid familiar lines");
        add(&tally, cues & CUE_WARNING, 0.5, "it is a warning");
    }

    bool is_diagnosed = cues & (CUE_PLACE | CUE_ROOT_CAUSE);
    add(&tally, set->passed && !is_diagnosed && seen.fail >= FLOOD_LINES && context < FLOOD_CONTEXT,
        -3, "it is part of a flood of new lines");
    add(&tally, cues & CUE_FRAME, -2, "it is a frame of a stack");
    add(&tally, cues & CUE_ASIDE, -2, "it is inside a dump");
    add(&tally, cues & CUE_REPEAT, -4, "it repeats an earlier line");
    add(&tally, (cues & CUE_LIKE_EARLIER) && !(cues & CUE_REPEAT), -0.5,
        "an earlier new line is like it");
    return tally.score;
}

bool cause_stands_out(const LogSet *set, LineId line)
{
    Cues cues = log_set_facts(set, line)->cues;
    return (cues & CUE_NEW_TEXT) && !(cues & CUE_ASIDE) && (set->passed || is_alarming(cues));
}

bool cause_is_new_alarm(const LogSet *set, LineId line)
{
    return cause_stands_out(set, line) && is_alarming(log_set_facts(set, line)->cues);
}
