#include "investigation/standing_causes.h"

#include "investigation/run_choice.h"
#include "investigation/saved.h"

/* The mark has the last word: the user may have taken a proof's away. */
static bool is_overruled(const Causes *causes, const Marks *marks)
{
    const Cause *first = causes_at(causes, 0);
    if (!first || !marks || !oid_is_set(&first->commit) || oid_is_uncommitted(&first->commit))
        return false;
    MarkKind mark = marks_find(marks, MARK_ON_COMMIT, oid_hex(&first->commit).text);
    return mark == MARK_RULED_OUT ||
           (first->certainty == CERTAINTY_PROVEN && !causes->is_stopped && mark != MARK_CONFIRMED);
}

/* Whether the experiments were about any of @failures. */
static bool explains_any(const Causes *causes, const Failures *failures)
{
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(causes, i)); i++)
        for (unsigned test = 0; test < MAX(cause->tests->len, 1); test++)
            if (!cause->tests->len || !failures ||
                failures_find(failures, cause->tests->pdata[test]))
                return true;
    return !causes->all->len;
}

/* Whether @causes name exactly the tests that fail. */
static bool explains_all(const Causes *causes, const Failures *failures)
{
    unsigned count = 0;
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(causes, i)); i++)
        for (unsigned test = 0; test < cause->tests->len; test++, count++)
            if (!failures_find(failures, cause->tests->pdata[test]))
                return false;
    return count && count == failures->all->len;
}

/* Running the same command again, on the same commit, takes no proof away. */
static Causes *causes_of_twin(Session *session, const Run *run, const GPtrArray *runs,
                              const Failures *failures)
{
    if (run->is_dirty || !run->commit || !runs || !failures)
        return NULL;
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *other = runs->pdata[i];
        if (other->id == run->id || !run_is_clean_repeat(other, run) ||
            g_strcmp0(other->commit, run->commit) != 0)
            continue;
        g_autoptr(Causes) causes = saved_causes(session, other->id);
        if (causes && !causes->is_stopped && explains_all(causes, failures))
            return g_steal_pointer(&causes);
    }
    return NULL;
}

Causes *standing_causes(Investigation *investigation, const GPtrArray *runs, const Marks *marks,
                        const Failures *failures)
{
    const Run *run = investigation_run(investigation);
    g_autoptr(Causes) causes = investigation_causes(investigation);
    if (!causes)
        causes = causes_of_twin(investigation_session(investigation), run, runs, failures);
    if (!causes || (run->command && !g_str_equal(run->command, causes->command)) ||
        is_overruled(causes, marks) ||
        (investigation_is_narrowed(investigation) && !explains_any(causes, failures)))
        return NULL;
    return g_steal_pointer(&causes);
}
