#include "app/batch.h"
#include "app/commands/commands.h"
#include "eval/ranks_file.h"
#include "report/eval_report.h"

/* The operands after the first, which names the engine. */
static GPtrArray *paths_of(const Request *request)
{
    GPtrArray *paths = g_ptr_array_new();
    for (unsigned i = 1; i < request->operands->len; i++)
        g_ptr_array_add(paths, request->operands->pdata[i]);
    return paths;
}

/* Without repeats, in the order given. */
static GPtrArray *named_formulas(const Request *request)
{
    const GPtrArray *given = request->values[OPTION_FORMULA];
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < given->len; i++)
        if (!g_ptr_array_find_with_equal_func(names, given->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(names, given->pdata[i]);
    return names;
}

/* @paths are folders of recordings, or one table of ranks. */
static RankTable *gather_ranks(const GPtrArray *paths, const GPtrArray *names, Job *job,
                               GError **error)
{
    for (unsigned i = 0; i < paths->len; i++) {
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR))
            continue;

        g_autoptr(Input) input = input_open(paths->pdata[i], job, error);
        if (input && paths->len == 1)
            return ranks_file_read(input, names, job, error);
        if (input)
            error_set(error, ERROR_USAGE, "%s is not a folder; give one table of ranks, or folders",
                      input->name);
        return NULL;
    }
    return rank_table_of_folders(paths, names, job, error);
}

static bool eval_suspects(App *app G_GNUC_UNUSED, const Request *request, Answer *answer, Job *job,
                          GError **error)
{
    g_autoptr(GPtrArray) paths = paths_of(request);
    g_autoptr(GPtrArray) names = named_formulas(request);
    g_autoptr(RankTable) table = gather_ranks(paths, names, job, error);
    if (!table)
        return false;

    bool first_leads = names->len || g_str_equal(table->formulas->pdata[0], formula_at(0)->name);
    g_autoptr(GArray) comparisons = rank_table_compare(table, first_leads);
    answer->json = ranks_evaluation_to_json(table, comparisons);
    answer->describe = ranks_evaluation_describe;
    if (table->unranked->len)
        answer->failure = g_strdup(g_array_index(table->unranked, RankedBug, 0).error);
    return true;
}

typedef struct {
    GPtrArray *algorithms;
    const char *before;
    GArray *judgements; /* one for each fix */
} TraceEvaluation;

/* Unless it is named, the default is left out: as a near twin of b, it would hide what only b
 * finds. */
static GPtrArray *chosen_algorithms(const Request *request)
{
    GPtrArray *algorithms = g_ptr_array_new();
    const GPtrArray *names = request->values[OPTION_ALGORITHM];
    for (size_t i = 0; algorithm_at(i); i++)
        if (names->len ? g_ptr_array_find_with_equal_func((GPtrArray *)names, algorithm_at(i)->name,
                                                          g_str_equal, NULL)
                       : i > 0)
            g_ptr_array_add(algorithms, (Algorithm *)algorithm_at(i));
    return algorithms;
}

static bool judge_in_batch(Repo *repo, ListedFix *fix, size_t place, void *data, Job *job,
                           GError **error)
{
    const TraceEvaluation *evaluation = data;
    return judge_fix(repo, fix, evaluation->algorithms, evaluation->before,
                     &g_array_index(evaluation->judgements, Judgement, place), job, error);
}

static bool eval_trace(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GPtrArray) fixes = fix_list_new();
    for (unsigned i = 1; i < request->operands->len; i++)
        if (!oracle_read(fixes, request->operands->pdata[i], job, error))
            return false;

    g_autoptr(GPtrArray) algorithms = chosen_algorithms(request);
    g_autoptr(GArray) judgements = g_array_new(false, true, sizeof(Judgement));
    g_array_set_clear_func(judgements, judgement_clear);
    g_array_set_size(judgements, fixes->len);

    TraceEvaluation evaluation = { algorithms, request_text(request, OPTION_BEFORE), judgements };
    if (!batch_run(app, request, fixes, judge_in_batch, &evaluation, job, error))
        return false;

    answer->json = trace_evaluation_to_json(judgements, algorithms);
    answer->describe = trace_evaluation_describe;
    answer->failure = batch_describe_failures(fixes);
    return oracle_count(judgements).fixes || error_set(error, ERROR_FAILED, "%s", answer->failure);
}

typedef struct {
    App *app;
    const Request *request;
} LogEvaluation;

/* It runs "log", so that what is measured is what the user gets. */
static LogRanking *rank_log(const char *failed, const GPtrArray *passed, const LogOrder *order,
                            void *data, Job *job, GError **error)
{
    const LogEvaluation *evaluation = data;
    g_autoptr(Request) request = request_copy(evaluation->request);
    request->command = command_find("log");
    g_ptr_array_set_size(request->operands, 0);
    request_add_operand(request, failed);
    for (unsigned i = 0; i < passed->len; i++)
        request_add(request, OPTION_PASSED, passed->pdata[i], NULL);
    request_set(request, OPTION_ORDER, order->name);
    request_set(request, OPTION_NO_SESSION, "");

    g_autoptr(Answer) answer = command_run(evaluation->app, request, job, error);
    return answer ? g_steal_pointer(&answer->log) : NULL;
}

static bool eval_log(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GPtrArray) folders = paths_of(request);
    g_autoptr(GArray) cases =
        effort_evaluate(folders, rank_log, &(LogEvaluation){ app, request }, job, error);
    if (!cases)
        return false;

    answer->json = log_evaluation_to_json(cases);
    answer->describe = log_evaluation_describe;
    for (unsigned i = 0; i < cases->len && !answer->failure; i++)
        answer->failure = g_strdup(g_array_index(cases, LogCase, i).error);
    return true;
}

static Similar *search_bugs(const KnownQuery *query, void *bugs, Job *job, GError **error)
{
    g_autoptr(Report) report = report_new(query->title, query->body);
    SimilarQuestion question = { .report = report, .origin = query->title };
    return bug_search_ask(bugs, &question, job, error);
}

static bool eval_similar(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (request->operands->len != 2)
        return error_set(error, ERROR_USAGE, "eval similar takes one file of queries");
    const char *path = request->operands->pdata[1];

    /* All are read first, so that a broken one is found before the long work. */
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GPtrArray) queries = input ? known_queries_read(input, error) : NULL;
    g_autoptr(BugSearch) bugs =
        queries ? project_open_bugs(app_project(app), request_text(request, OPTION_CORPUS),
                                    request_text(request, OPTION_RANKING), error)
                : NULL;
    if (!bugs || !retrieval_evaluate(queries, path, search_bugs, bugs, job, error))
        return false;

    answer->json = similar_evaluation_to_json(request_text(request, OPTION_RANKING), queries);
    answer->describe = similar_evaluation_describe;
    return true;
}

static const struct {
    Subcommand usage;
    CommandFunc run;
} engines[] = {
    { { "suspects", "FOLDER|TABLE", "Measure the formulas against known faulty functions",
        "measuring-suspects.md", TAKES(FORMULA) },
      eval_suspects },
    { { "trace", "ORACLE...", "Measure the algorithms against known bug-introducing commits",
        "fixes.md", TAKES(ALGORITHM) | TAKES(BEFORE) | TAKES(REPOS) },
      eval_trace },
    { { "log", "CASES...", "Measure the log ranking against known causes", "logs.md",
        TAKES(THREAD) | TAKES(MASK) | TAKES(FIELD) },
      eval_log },
    { { "similar", "QUERIES", "Measure the search against known matches", "measuring-similar.md",
        TAKES(CORPUS) | TAKES(RANKING) },
      eval_similar },
};

const Subcommand *eval_subcommand(size_t index)
{
    return index < G_N_ELEMENTS(engines) ? &engines[index].usage : NULL;
}

bool command_eval(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    size_t index;
    return command_find_subcommand(request, &index, error) &&
           engines[index].run(app, request, answer, job, error);
}
