/*
 * The steps that have begun and not ended form a stack. Each system has a row in a table, and a
 * function that opens and closes steps at its marks. A line is shown only to the systems whose
 * marks can start with its first byte, so an ordinary line costs a few comparisons.
 */
#include "logs/step_finder.h"

#include "base/idmap.h"

#define MAX_DEPTH 16
#define MAX_STEPS 100000
#define MAX_NAME_BYTES 200
#define MAX_STAMP_BYTES 40

typedef enum {
    GITHUB,
    AZURE,
    GITLAB,
    TRAVIS,
    JENKINS,
    BUILDKITE,
    BUILDKIT,
    MAKE,
    SYSTEM_COUNT,
} System;

/* The keys of steps whose marks have no identifier. */
enum {
    KEY_FILE = 1,
    KEY_STEP,
    KEY_GROUP
};

typedef struct {
    uint32_t index;
    System system;
    uint64_t key; /* what its closing mark will name */
} OpenStep;

typedef struct {
    Slice raw;
    Slice body; /* cleaned, and without the CI system's time stamp */
    Slice message;
} StepLine;

/* What a Jenkins pipeline has said of its errors. Each is a hash of a message, or 0. */
typedef struct {
    uint32_t step;       /* that of the post actions, or STEP_NONE */
    uint64_t error;      /* their first */
    uint64_t last_error; /* the one that ended the pipeline */
    uint64_t *awaited;   /* which of those the next line gives; or NULL */
    bool has_thrown;     /* the first error was fatal to them */
    bool is_vague;       /* it is only an exit status */
    StepResult stages;   /* as far as another sign shows */
} PostActions;

struct StepFinder {
    LogSteps *steps;
    OpenStep open[MAX_DEPTH];
    unsigned depth;
    uint32_t line;
    char *file_step;
    uint8_t by_body[256], by_message[256]; /* the systems to ask, as bits, by first byte */
    uint8_t by_redraw;
    bool has_steps[SYSTEM_COUNT];

    uint32_t annotated_step, annotated_line; /* GitHub: the last error that may not be fatal */
    uint32_t last_command;                   /* Travis: the one that a verdict would be about */
    uint32_t steps_at_last_command;          /* Travis: how many had begun when it ended */
    bool is_in_verdict;                      /* Travis: a verdict quotes several lines */
    uint32_t last_fold, timer_line;          /* Travis: where the last of each began */
    uint64_t timer;                          /* Travis: its key */
    uint32_t title_line;                     /* GitLab: it may name the last section */
    unsigned braces;                         /* Jenkins */
    uint32_t first_skipped;                  /* Jenkins */
    PostActions post;                        /* Jenkins */
    unsigned make_levels;                    /* as bits: those that are in a directory */
    bool is_make_parallel;
};

static const char *system_name(System system);

/* Text */

static bool take(Slice *text, const char *prefix)
{
    if (!slice_starts(*text, prefix))
        return false;
    *text = slice_skip(*text, strlen(prefix));
    return true;
}

/* Moves @text past the first @needle in it. */
static bool take_through(Slice *text, const char *needle)
{
    const char *at = text->len ? memmem(text->data, text->len, needle, strlen(needle)) : NULL;
    if (at)
        *text = slice_skip(*text, (size_t)(at - text->data) + strlen(needle));
    return at != NULL;
}

static bool contains(Slice text, const char *needle)
{
    return take_through(&text, needle);
}

static bool take_number(Slice *text, unsigned *number)
{
    size_t length = 0;
    for (*number = 0; length < text->len && g_ascii_isdigit(text->data[length]); length++)
        *number = *number * 10 + (unsigned)(text->data[length] - '0');
    *text = slice_skip(*text, length);
    return length > 0;
}

static Slice take_identifier(Slice *text)
{
    size_t length = 0;
    while (length < text->len && g_ascii_isgraph(text->data[length]) &&
           !strchr(":[", text->data[length]))
        length++;
    Slice identifier = slice_head(*text, length);
    *text = slice_skip(*text, length);
    return identifier;
}

static bool starts_with_any(Slice text, const char *const *prefixes)
{
    while (*prefixes && !slice_starts(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}
#define STARTS_WITH_ANY(text, ...) starts_with_any(text, (const char *const[]){ __VA_ARGS__, NULL })

static char *name_of(Slice text)
{
    g_autofree char *name = slice_dup(slice_head(slice_trim(text), MAX_NAME_BYTES));
    const char *end;
    g_utf8_validate(name, -1, &end);
    return g_strndup(name, (size_t)(end - name));
}

/* The stack */

static LogStep *open_at(const StepFinder *finder, unsigned depth)
{
    return steps_get(finder->steps, finder->open[depth].index);
}

/* The depth of the innermost open step with @key, or -1. */
static int find_open(const StepFinder *finder, System system, uint64_t key)
{
    int depth = (int)finder->depth - 1;
    while (depth >= 0 && (finder->open[depth].system != system || finder->open[depth].key != key))
        depth--;
    return depth;
}

static bool has_open(const StepFinder *finder, System system)
{
    for (unsigned depth = 0; depth < finder->depth; depth++)
        if (finder->open[depth].system == system)
            return true;
    return false;
}

/* Begins a step at this line, within those that are open. NULL if there are too many. */
static LogStep *begin(StepFinder *finder, System system, uint64_t key, Slice name)
{
    if (finder->depth == MAX_DEPTH || finder->steps->len == MAX_STEPS)
        return NULL;

    LogStep step = {
        .name = name_of(name),
        .system = system_name(system),
        .first_line = finder->line,
        .last_line = finder->line,
        .parent = finder->depth ? finder->open[finder->depth - 1].index : STEP_NONE,
        .depth = finder->depth,
    };
    finder->open[finder->depth++] = (OpenStep){ finder->steps->len, system, key };
    finder->has_steps[system] = true;
    g_array_append_val(finder->steps, step);
    return open_at(finder, finder->depth - 1);
}

static void begin_cleanup(StepFinder *finder, System system, uint64_t key, Slice name,
                          bool is_cleanup)
{
    LogStep *step = begin(finder, system, key, name);
    if (step)
        step->is_cleanup = is_cleanup;
}

static void close_from(StepFinder *finder, unsigned depth, uint32_t last_line)
{
    while (finder->depth > depth) {
        LogStep *step = open_at(finder, --finder->depth);
        step->last_line = MAX(step->last_line, last_line);
        last_line = step->last_line;
    }
}

/* Ends the step with @key and those within it. It gets @result unless it has one. May be NULL. */
static LogStep *end(StepFinder *finder, System system, uint64_t key, uint32_t last_line,
                    StepResult result)
{
    int depth = find_open(finder, system, key);
    if (depth < 0)
        return NULL;

    LogStep *step = open_at(finder, (unsigned)depth);
    if (step->result == LOG_STEP_UNKNOWN)
        step->result = result;
    close_from(finder, (unsigned)depth, last_line);
    return step;
}

/* For a system whose steps have no closing mark. */
static void begin_next(StepFinder *finder, System system, Slice name, bool is_cleanup)
{
    end(finder, system, KEY_STEP, finder->line - 1, LOG_STEP_PASSED);
    begin_cleanup(finder, system, KEY_STEP, name, is_cleanup);
}

static void fail_open(StepFinder *finder, System system)
{
    for (unsigned depth = 0; depth < finder->depth; depth++)
        if (finder->open[depth].system == system)
            open_at(finder, depth)->result = LOG_STEP_FAILED;
}

/*
 * For a system that tells of a failure only at the end. It stops at the step that fails, so that is
 * the last one before @limit that is no clean-up, and the outermost steps before it passed.
 */
static void fail_last(StepFinder *finder, System system, uint32_t limit)
{
    LogStep *failed = NULL;
    for (uint32_t i = MIN(limit, finder->steps->len); i-- > 0;) {
        LogStep *step = steps_get(finder->steps, i);
        if (step->system != system_name(system) || step->depth || step->is_cleanup)
            continue;
        if (step->result != LOG_STEP_UNKNOWN)
            break;
        step->result = failed ? LOG_STEP_PASSED : LOG_STEP_FAILED;
        failed = step;
    }
}

/* GitHub Actions and Azure Pipelines */

/* A problem matcher's errors do not fail a step, but an action's own last word does. */
static void read_github_error(StepFinder *finder, Slice message)
{
    int depth = find_open(finder, GITHUB, KEY_STEP);
    fail_open(finder, GITHUB);
    if (depth < 0)
        return;

    uint32_t index = finder->open[depth].index;
    if (!slice_starts(message, "Process completed with exit code")) {
        finder->annotated_step = index;
        finder->annotated_line = finder->line;
        return;
    }
    if (finder->annotated_step != STEP_NONE && finder->annotated_step != index) {
        LogStep *annotated = steps_get(finder->steps, finder->annotated_step);
        if (annotated->last_line > finder->annotated_line)
            annotated->result = LOG_STEP_UNKNOWN;
    }
    finder->annotated_step = STEP_NONE;
}

static void begin_github_step(StepFinder *finder, Slice name, bool is_cleanup)
{
    if (has_open(finder, GITHUB) && find_open(finder, GITHUB, KEY_STEP) < 0)
        end(finder, GITHUB, KEY_GROUP, finder->line - 1, LOG_STEP_UNKNOWN);
    begin_next(finder, GITHUB, name, is_cleanup);
}

static void read_github(StepFinder *finder, const StepLine *line)
{
    Slice text = line->body;
    if (finder->has_steps[AZURE])
        return;

    if (take(&text, "##[group]")) {
        end(finder, GITHUB, KEY_GROUP, finder->line - 1, LOG_STEP_UNKNOWN);
        if (!slice_starts(text, "Run "))
            begin(finder, GITHUB, KEY_GROUP, text);
        else if (find_open(finder, GITHUB, KEY_FILE) < 0 || finder->line > 1)
            begin_github_step(finder, text, false);
    } else if (slice_starts(text, "##[endgroup]")) {
        end(finder, GITHUB, KEY_GROUP, finder->line, LOG_STEP_UNKNOWN);
    } else if (take(&text, "##[error]")) {
        read_github_error(finder, text);
    } else if (find_open(finder, GITHUB, KEY_FILE) >= 0) {
        return;
    } else if (slice_starts(text, "Current runner version: ")) {
        begin_github_step(finder, slice_of("Set up job"), false);
    } else if (finder->has_steps[GITHUB] && slice_is(text, "Post job cleanup.")) {
        begin_github_step(finder, slice_of("Post job cleanup"), true);
    } else if (finder->has_steps[GITHUB] && slice_is(text, "Cleaning up orphan processes")) {
        begin_github_step(finder, slice_of("Complete job"), true);
    }
}

/* The name in "build/3_Run tests.txt", or NULL. */
static char *step_of_file(const char *file_name)
{
    const char *slash = strrchr(file_name, '/');
    Slice name = slice_of(slash ? slash + 1 : "");
    unsigned number;
    if (!take_number(&name, &number) || !take(&name, "_") || !g_str_has_suffix(name.data, ".txt"))
        return NULL;
    return name_of(slice_head(name, name.len - strlen(".txt")));
}

/* An archive also has the log of each whole job, under the same kind of name. */
static void begin_file_step(StepFinder *finder, Slice first_line)
{
    Slice name = slice_of(finder->file_step);
    if (!slice_starts(first_line, "Current runner version: ") || slice_is(name, "Set up job"))
        begin_cleanup(finder, GITHUB, KEY_FILE, name,
                      STARTS_WITH_ANY(name, "Post ", "Complete job"));
}

static void read_azure(StepFinder *finder, const StepLine *line)
{
    Slice text = line->body;
    if (take(&text, "##[section]Starting: ")) {
        /* The job's own section holds those of its tasks, and would say nothing. */
        LogStep *job = slice_is(text, "Initialize job") && finder->depth == 1 &&
                               finder->open[0].index == finder->steps->len - 1
                           ? open_at(finder, 0)
                           : NULL;
        if (job)
            close_from(finder, 0, finder->line - 1);
        begin_cleanup(finder, AZURE, hash_slice(text), text,
                      STARTS_WITH_ANY(text, "Post-job", "Finalize Job"));
    } else if (take(&text, "##[section]Finishing: ")) {
        end(finder, AZURE, hash_slice(text), finder->line, LOG_STEP_PASSED);
    } else if (slice_starts(text, "##[error]")) {
        fail_open(finder, AZURE);
    }
}

/* GitLab */

/* A runner that stamps its lines puts a section's title on one that continues the mark's. */
static void read_gitlab_title(StepFinder *finder, const StepLine *line)
{
    if (finder->depth && finder->open[finder->depth - 1].system == GITLAB && line->body.len &&
        contains(slice_head(line->raw, MAX_STAMP_BYTES), "O+") &&
        !contains(line->raw, "section_")) {
        LogStep *section = open_at(finder, finder->depth - 1);
        g_free(section->name);
        section->name = name_of(line->body);
    }
}

static void read_gitlab(StepFinder *finder, const StepLine *line)
{
    if (finder->line == finder->title_line)
        read_gitlab_title(finder, line);

    for (Slice rest = line->raw; take_through(&rest, "section_");) {
        bool starts = take(&rest, "start:");
        unsigned seconds;
        if (!(starts || take(&rest, "end:")) || !take_number(&rest, &seconds) || !take(&rest, ":"))
            continue;

        Slice id = take_identifier(&rest);
        bool has_title = line->body.len && !slice_starts(line->body, "section_");
        finder->title_line = starts && !has_title ? finder->line + 1 : 0;
        if (starts)
            begin_cleanup(finder, GITLAB, hash_slice(id), has_title ? line->body : id,
                          STARTS_WITH_ANY(id, "after_script", "archive_cache", "upload_artifacts",
                                          "cleanup_"));
        else
            /* Text after the mark belongs to what comes next. */
            end(finder, GITLAB, hash_slice(id), finder->line - has_title, LOG_STEP_UNKNOWN);
    }
    if (slice_starts(line->body, "ERROR: Job failed"))
        fail_last(finder, GITLAB, STEP_NONE);
}

/* Travis */

/* 'The command "make" exited with 2.' follows the command's closing mark. */
static void read_travis_verdict(StepFinder *finder, Slice text)
{
    finder->is_in_verdict |= slice_starts(text, "The command \"");
    if (!finder->is_in_verdict)
        return;

    Slice status = text;
    bool has_status =
        take_through(&status, "\" exited with ") || take_through(&status, "\" failed and exited ");
    finder->is_in_verdict = !has_status && !contains(text, "\" failed");
    if (!has_status || finder->last_command == STEP_NONE)
        return;

    LogStep *command = steps_get(finder->steps, finder->last_command);
    command->result = slice_starts(status, "0") ? LOG_STEP_PASSED : LOG_STEP_FAILED;
    bool is_enclosed = finder->depth == command->depth;
    if (is_enclosed && finder->steps->len == finder->steps_at_last_command)
        command->last_line = finder->line;
    if (command->result == LOG_STEP_FAILED)
        fail_open(finder, TRAVIS);
    finder->last_command = STEP_NONE;
}

/* Most folds hold one command, which then stands for both. */
static void begin_travis_command(StepFinder *finder, Slice command)
{
    OpenStep *top = finder->depth ? &finder->open[finder->depth - 1] : NULL;
    LogStep *fold = top && top->system == TRAVIS ? steps_get(finder->steps, top->index) : NULL;
    if (fold && top->index == finder->last_fold && fold->first_line + 1 >= finder->timer_line) {
        top->key = finder->timer;
        g_free(fold->name);
        fold->name = name_of(command);
    } else {
        begin(finder, TRAVIS, finder->timer, command);
    }
    finder->timer_line = 0;
    finder->last_fold = STEP_NONE;
}

/* A timer is a step only if a command follows it, on its line or the next. */
static void begin_travis_step(StepFinder *finder, Slice id, bool is_fold)
{
    finder->last_command = STEP_NONE;
    finder->is_in_verdict = false;
    if (is_fold) {
        finder->last_fold = finder->steps->len;
        begin_cleanup(finder, TRAVIS, hash_slice(id), id,
                      STARTS_WITH_ANY(id, "after_", "before_cache"));
    } else {
        finder->timer = hash_slice(id);
        finder->timer_line = finder->line;
    }
}

static void end_travis_step(StepFinder *finder, Slice id, bool is_fold)
{
    int depth = find_open(finder, TRAVIS, hash_slice(id));
    if (depth < 0)
        return;

    /* Travis gives a verdict on each command of its own that fails, but none on a script's. */
    if (!is_fold) {
        finder->last_command = finder->open[depth].index;
        finder->steps_at_last_command = finder->steps->len;
    }
    bool is_judged = depth == 0 && !open_at(finder, 0)->is_cleanup;
    end(finder, TRAVIS, hash_slice(id), finder->line - 1,
        is_judged ? LOG_STEP_PASSED : LOG_STEP_UNKNOWN);
}

static void read_travis(StepFinder *finder, const StepLine *line)
{
    for (Slice rest = line->raw; take_through(&rest, "travis_");) {
        bool is_fold = take(&rest, "fold:");
        if (!is_fold && !take(&rest, "time:"))
            continue;
        if (take(&rest, "start:"))
            begin_travis_step(finder, take_identifier(&rest), is_fold);
        else if (take(&rest, "end:"))
            end_travis_step(finder, take_identifier(&rest), is_fold);
    }

    Slice command = line->body;
    if (finder->timer_line && finder->line <= finder->timer_line + 1 && take(&command, "$ "))
        begin_travis_command(finder, command);
    if (!finder->has_steps[TRAVIS])
        return;

    read_travis_verdict(finder, line->body);
    if (STARTS_WITH_ANY(line->body, "No output has been received in the last",
                        "The job exceeded the maximum", "The log length has exceeded"))
        fail_open(finder, TRAVIS);
}

/* Jenkins */

static void read_pipeline(StepFinder *finder, Slice text)
{
    if (take(&text, "{")) {
        finder->braces++;
        if (!take(&text, " (") || !text.len)
            return;
        bool is_post = slice_starts(text, "Declarative: Post Actions");
        if (is_post && !finder->depth)
            finder->post.step = finder->steps->len;
        begin_cleanup(finder, JENKINS, KEY_GROUP + finder->braces, slice_head(text, text.len - 1),
                      is_post);
    } else if (slice_is(text, "End of Pipeline")) {
        finder->post.awaited = &finder->post.last_error;
    } else if (slice_is(text, "}") && finder->braces) {
        end(finder, JENKINS, KEY_GROUP + finder->braces--, finder->line, LOG_STEP_UNKNOWN);
    }
}

/* An error is "ERROR: message" at the end of the log, and "its.Class: message" elsewhere. */
static void note_pipeline_error(PostActions *post, uint64_t *error, Slice text)
{
    take_through(&text, ": ");
    *error = hash_slice(text);
    if (error == &post->error)
        post->is_vague = slice_starts(text, "script returned exit code");
}

static void read_pipeline_error(StepFinder *finder, Slice text)
{
    PostActions *post = &finder->post;
    bool is_in_post = finder->depth && finder->open[0].index == post->step;
    if (post->awaited) {
        if (!slice_starts(text, "Also: ") && !slice_starts(text, "Finished: ") &&
            (contains(text, "ERROR: ") || contains(text, "Exception") || contains(text, "Error"))) {
            note_pipeline_error(post, post->awaited, text);
            post->awaited = NULL;
        }
    } else if (is_in_post && !post->has_thrown && take(&text, "Error when executing ")) {
        post->has_thrown = true;
        post->awaited = &post->error;
        if (STARTS_WITH_ANY(text, "success ", "fixed "))
            post->stages = LOG_STEP_PASSED;
        else if (STARTS_WITH_ANY(text, "failure ", "aborted "))
            post->stages = LOG_STEP_FAILED;
    }
}

/*
 * Post actions run whether or not a stage has failed, and the pipeline ends with its first error.
 * So if that is theirs, the stages passed; but an exit status alone may be the last stage's too.
 */
static void judge_pipeline(StepFinder *finder)
{
    const PostActions *post = &finder->post;
    fail_last(finder, JENKINS, finder->first_skipped);
    if (!post->has_thrown)
        return;

    bool is_first_error = post->stages == LOG_STEP_PASSED ||
                          (post->stages == LOG_STEP_UNKNOWN && finder->first_skipped == STEP_NONE &&
                           (!post->last_error || post->last_error == post->error));
    bool is_sure = post->stages == LOG_STEP_PASSED || (post->last_error && !post->is_vague);
    for (uint32_t i = 0; is_first_error && i < post->step; i++) {
        LogStep *step = steps_get(finder->steps, i);
        if (!step->depth && step->result == LOG_STEP_FAILED)
            step->result = is_sure ? LOG_STEP_PASSED : LOG_STEP_UNKNOWN;
    }
    steps_get(finder->steps, post->step)->result = LOG_STEP_FAILED;
    steps_get(finder->steps, post->step)->is_cleanup = !is_first_error;
}

static void read_jenkins(StepFinder *finder, const StepLine *line)
{
    Slice text = line->body;
    if (take(&text, "[Pipeline] ")) {
        read_pipeline(finder, text);
        return;
    }

    read_pipeline_error(finder, text);
    if (take(&text, "Stage \"")) {
        if (finder->depth && contains(text, "\" skipped due to earlier failure"))
            finder->first_skipped = MIN(finder->first_skipped, finder->open[0].index);
    } else if (slice_is(text, "Finished: FAILURE")) {
        judge_pipeline(finder);
    } else if (take(&text, "Build step '")) {
        if (contains(text, "' marked build as failure"))
            end(finder, JENKINS, KEY_STEP, finder->line, LOG_STEP_FAILED);
    } else if (take(&text, "[")) {
        /* A freestyle job shows each command after its workspace: "[app] $ /bin/sh -xe x.sh". */
        slice_cut(&text, ']');
        if (take(&text, " $ ") && !finder->braces && (!finder->depth || has_open(finder, JENKINS)))
            begin_next(finder, JENKINS, text, false);
    }
}

/* Buildkite */

/* Diffs and Go's tests start lines as Buildkite's headings do, so its agent must be heard first. */
static void read_buildkite(StepFinder *finder, const StepLine *line)
{
    Slice text = line->body;
    if (!finder->has_steps[BUILDKITE] && !STARTS_WITH_ANY(text, "~~~ Preparing ", "~~~ Running "))
        return;

    if (STARTS_WITH_ANY(text, "^^^ +++", "🚨 Error: ")) {
        fail_open(finder, BUILDKITE);
    } else if (take(&text, "~~~ ") || take(&text, "--- ") || take(&text, "+++ ")) {
        if (contains(text, "\t") ||
            STARTS_WITH_ANY(text, "FAIL:", "PASS:", "SKIP:", "a/", "b/", "/", "expected", "actual",
                            "Expected", "Actual"))
            return;
        /* A script may print a heading of its own between an error and its exit. */
        end(finder, BUILDKITE, KEY_STEP, finder->line - 1,
            line->body.data[0] == '~' ? LOG_STEP_PASSED : LOG_STEP_UNKNOWN);
        begin_cleanup(finder, BUILDKITE, KEY_STEP, text,
                      contains(text, "pre-exit hook") || contains(text, "post-command hook"));
    }
}

/* BuildKit */

/* Stages run side by side, and a stage's heading is printed again whenever its output resumes. */
static void judge_buildkit_stage(StepFinder *finder, uint64_t key, StepResult result)
{
    enum {
        MAX_STEPS_BACK = 256
    };
    const LogStep *last = end(finder, BUILDKIT, key, finder->line, result);
    for (unsigned back = 1; last && back <= MIN(finder->steps->len, MAX_STEPS_BACK); back++) {
        LogStep *step = steps_get(finder->steps, finder->steps->len - back);
        if (step->result == LOG_STEP_UNKNOWN && step->parent == last->parent &&
            g_str_equal(step->name, last->name))
            step->result = result;
    }
}

static void read_buildkit(StepFinder *finder, const StepLine *line)
{
    Slice text = slice_skip(line->body, 1);
    unsigned number;
    if (!take_number(&text, &number) || !take(&text, " "))
        return;

    if (slice_starts(text, "[") && contains(text, "] ")) {
        for (unsigned depth = 0; depth < finder->depth; depth++)
            if (finder->open[depth].system == BUILDKIT)
                close_from(finder, depth, finder->line - 1);
        begin(finder, BUILDKIT, number, text);
    } else if (slice_starts(text, "DONE ") || slice_is(text, "CACHED")) {
        judge_buildkit_stage(finder, number, LOG_STEP_PASSED);
    } else if (slice_starts(text, "ERROR")) {
        judge_buildkit_stage(finder, number, LOG_STEP_FAILED);
    } else if (slice_is(text, "CANCELED") || slice_is(text, "...")) {
        end(finder, BUILDKIT, number, finder->line, LOG_STEP_UNKNOWN);
    }
}

/* make */

static void read_make(StepFinder *finder, const StepLine *line)
{
    Slice text = line->message;
    unsigned level = 0;
    if (!take(&text, "make") && !take(&text, "gmake"))
        return;
    if (take(&text, "[") && !(take_number(&text, &level) && take(&text, "]")))
        return;

    unsigned bit = 1u << MIN(level, 31);
    if (take(&text, ": Entering directory ") && text.len > 2) {
        finder->is_make_parallel |= (finder->make_levels & bit) != 0;
        finder->make_levels |= bit;
        /* Two directories at one level run side by side, and neither is within the other. */
        end(finder, MAKE, level, finder->line - 1, LOG_STEP_UNKNOWN);
        g_autofree char *name = g_strdup_printf("make %.*s", (int)text.len - 2, text.data + 1);
        begin(finder, MAKE, level, slice_of(name));
    } else if (slice_starts(text, ": Leaving directory ")) {
        finder->make_levels &= ~bit;
        end(finder, MAKE, level, finder->line, LOG_STEP_PASSED);
    } else if (slice_starts(text, ": *** ")) {
        fail_open(finder, MAKE);
    }
}

/* The table */

static const struct {
    const char *name;
    const char *body_bytes, *message_bytes; /* what its marks can start with */
    bool is_wiped;                          /* a carriage return hides its marks */
    void (*read)(StepFinder *finder, const StepLine *line);
} systems[SYSTEM_COUNT] = {
    [GITHUB] = { "github", "#CP", "", false, read_github },
    [AZURE] = { "azure", "#", "", false, read_azure },
    [GITLAB] = { "gitlab", "sE", "", true, read_gitlab },
    [TRAVIS] = { "travis", "t", "", true, read_travis },
    [JENKINS] = { "jenkins", "[SFBE", "", false, read_jenkins },
    [BUILDKITE] = { "buildkite", "~-+^\xf0", "", false, read_buildkite },
    [BUILDKIT] = { "buildkit", "#", "", false, read_buildkit },
    [MAKE] = { "make", "", "mg", false, read_make },
};
G_STATIC_ASSERT(SYSTEM_COUNT <= 8);

static const char *system_name(System system)
{
    return systems[system].name;
}

StepFinder *step_finder_new(const char *file_name)
{
    StepFinder *finder = g_new0(StepFinder, 1);
    finder->steps = steps_new();
    finder->file_step = step_of_file(file_name);
    finder->annotated_step = finder->last_command = finder->first_skipped = STEP_NONE;
    finder->last_fold = finder->post.step = STEP_NONE;
    for (unsigned system = 0; system < SYSTEM_COUNT; system++) {
        uint8_t bit = (uint8_t)(1u << system);
        for (const char *byte = systems[system].body_bytes; *byte; byte++)
            finder->by_body[(uint8_t)*byte] |= bit;
        for (const char *byte = systems[system].message_bytes; *byte; byte++)
            finder->by_message[(uint8_t)*byte] |= bit;
        if (systems[system].is_wiped)
            finder->by_redraw |= bit;
    }
    return finder;
}

void step_finder_free(StepFinder *finder)
{
    g_clear_pointer(&finder->steps, g_array_unref);
    g_free(finder->file_step);
    g_free(finder);
}

/* What follows GitLab's "00O " or "00O+" at the start of @text, if that is of the header. */
static Slice skip_stream(Slice text, Slice message)
{
    bool has_stream = text.len >= message.len + strlen("00O") && g_ascii_isdigit(text.data[0]) &&
                      g_ascii_isdigit(text.data[1]) && byte_is_one_of(text.data[2], "OE");
    return has_stream ? slice_skip(text, strlen("00O+")) : text;
}

/* What follows "2025-03-21T22:37:00.25Z ", that in brackets, or "22:37:00  " in the header. */
static Slice skip_stamp(Slice text, Slice message)
{
    Slice header = slice_head(text, text.len - MIN(message.len, text.len));
    if (header.len >= strlen("00:00:00 ") && header.data[2] == ':' && header.data[8] == ' ') {
        Slice rest = slice_skip(text, strlen("00:00:00 "));
        take(&rest, " ");
        return rest;
    }

    const char *zone = header.len > 1 ? memchr(header.data + 1, 'Z', header.len - 1) : NULL;
    while (zone && !g_ascii_isdigit(zone[-1]))
        zone = memchr(zone + 1, 'Z', header.len - (size_t)(zone + 1 - header.data));
    if (!zone)
        return text;

    Slice rest = slice_skip(text, (size_t)(zone - text.data) + 1);
    take(&rest, "]");
    take(&rest, " ");
    return skip_stream(rest, message);
}

void step_finder_feed(StepFinder *finder, Slice raw, Slice text, Slice message)
{
    StepLine line = { raw, skip_stamp(text, message), message };
    if (++finder->line == 1 && finder->file_step && line.body.len < text.len)
        begin_file_step(finder, line.body);

    /* Travis's marks may follow output that lacks its line feed. */
    unsigned asked = finder->has_steps[TRAVIS] || finder->timer_line ? 1u << TRAVIS : 0;
    if (finder->line == finder->title_line)
        asked |= 1u << GITLAB;
    if (finder->post.awaited)
        asked |= 1u << JENKINS;
    if (line.body.len)
        asked |= finder->by_body[(uint8_t)line.body.data[0]];
    if (message.len)
        asked |= finder->by_message[(uint8_t)message.data[0]];
    if (text.data != raw.data && raw.len > 1 && memchr(raw.data, '\r', raw.len - 1))
        asked |= finder->by_redraw;

    for (unsigned system = 0; asked; system++, asked >>= 1)
        if (asked & 1)
            systems[system].read(finder, &line);
}

/* A step that passed forgives what failed within it, and vouches for the rest. */
static void inherit(const LogSteps *steps, LogStep *step)
{
    const LogStep *parent = steps_parent(steps, step);
    if (!parent)
        return;

    step->is_cleanup |= parent->is_cleanup;
    if (parent->result == LOG_STEP_PASSED)
        step->result = LOG_STEP_PASSED;
}

/*
 * The log is of a failed run, though no mark has said where. Travis ends its log at once when a
 * command exits the shell. On GitHub, the last step that did any work may be the one.
 */
static void judge_silent_failure(StepFinder *finder)
{
    if (finder->depth && finder->open[0].system == TRAVIS && !open_at(finder, 0)->is_cleanup)
        open_at(finder, 0)->result = LOG_STEP_FAILED;

    for (unsigned i = finder->steps->len; finder->has_steps[GITHUB] && i-- > 0;) {
        LogStep *step = steps_get(finder->steps, i);
        if (step->depth == 0 && !step->is_cleanup) {
            step->result = LOG_STEP_UNKNOWN;
            break;
        }
    }
}

static bool has_outermost_failure(const LogSteps *steps)
{
    for (unsigned i = 0; i < steps->len; i++)
        if (steps_get(steps, i)->depth == 0 && steps_get(steps, i)->result == LOG_STEP_FAILED)
            return true;
    return false;
}

LogSteps *step_finder_finish(StepFinder *finder)
{
    if (!has_outermost_failure(finder->steps))
        judge_silent_failure(finder);
    end(finder, GITHUB, KEY_FILE, finder->line, LOG_STEP_PASSED);
    close_from(finder, 0, finder->line);

    /* Where several marks share a line, a step may have ended on the line after its parent. */
    for (unsigned i = finder->steps->len; i-- > 0;) {
        const LogStep *step = steps_get(finder->steps, i);
        LogStep *parent = step->depth ? steps_get(finder->steps, step->parent) : NULL;
        if (parent)
            parent->last_line = MAX(parent->last_line, step->last_line);
    }

    bool has_failed = false;
    for (unsigned i = 0; i < finder->steps->len; i++) {
        LogStep *step = steps_get(finder->steps, i);
        /* Under make -j, one directory's errors come amid another's lines. */
        if (finder->is_make_parallel && step->system == system_name(MAKE))
            step->result = LOG_STEP_UNKNOWN;
        inherit(finder->steps, step);
        if (step->depth == 0) {
            step->is_cleanup |= has_failed && step->result != LOG_STEP_FAILED;
            has_failed |= step->result == LOG_STEP_FAILED;
        }
    }
    return g_steal_pointer(&finder->steps);
}
