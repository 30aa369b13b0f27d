/* The frameworks that run many cases in one program: what each case was called, and how it ended.
 */
#pragma once

#include "record/episode.h"
#include "record/program.h"

/* One test of the recording. */
typedef struct {
    char *name; /* NULL for what turns out to be no test, such as a fixture */
    TestOutcome outcome;
    GPtrArray *episodes;    /* lent */
    const Episode *opening; /* the one with the mark, if a framework began it */
    uint32_t crash;         /* a stack that the framework caught a signal or a failure at */
    const Process *speaker; /* for a whole program with no runner: it may have printed TAP */
    bool has_full_name;     /* its program's is not put before it */
    bool explains_status;   /* its program may have been meant to fail */
} Case;

/* Takes @name, and adds a reference to @episodes unless it is NULL. */
Case *case_new(char *name, TestOutcome outcome, GPtrArray *episodes);
GPtrArray *cases_new(void);

/* The cases of @program, whose calls are @own; none if it uses no framework that we know. */
GPtrArray *framework_find_cases(const Episodes *episodes, const Program *program,
                                const GPtrArray *own);

/* Names and judges @cases, each of which has an opening. */
typedef void (*JudgeFunc)(const Episodes *episodes, const Program *program, GPtrArray *cases);

void judge_check(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_cmocka(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_go(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_googletest(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_named(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_reported(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_rust(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_rustdoc(const Episodes *episodes, const Program *program, GPtrArray *cases);
void judge_unity(const Episodes *episodes, const Program *program, GPtrArray *cases);

/* Whether it is the body of a case of Catch2. */
bool symbol_is_catch_case(const Symbol *function);

/* For the judges themselves. */

const Symbol *case_marked(const Episodes *episodes, const Case *test);

/* The first function that @test called whose bare name ends with @ending, or NULL. */
const Symbol *case_find(const Episodes *episodes, const Case *test, const char *ending);

/* Whether the process that began @test died within it. */
bool case_has_died(const Case *test);

typedef bool (*ResultMatchFunc)(const char *name, const void *data);

/* Gives @test the name and outcome of the first result from *@next on, or else before, that
 * matches. */
bool case_take_result(Case *test, GArray *results, unsigned *next, ResultMatchFunc matches,
                      const void *data);
