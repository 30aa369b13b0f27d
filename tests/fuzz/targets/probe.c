/*
 * What a recorded command leaves: the journal, the trees of calls, its log and its runner's files,
 * beside the project's sources. The first two are binary, and are made from the lines before the
 * first file:
 *
 *   exec PID PARENT WORD...   fork PID PARENT   exit PID VALUE   reap PID STATUS   compile
 *   tree PID INNERMOST        root MARK JUMPED_FROM              call CALLER FLAGS SYMBOL [PATH]
 *   lost PID PARENT WORD...   as exec, where the probe could not tell the folder
 *   function UNITS LINE SYMBOL NAME PATH SOURCE      other, as function      units 0 KEY TEXT
 *   episode PID MARK NAME     stack EPISODE ROLE FUNCTION...
 *   name EPISODE 0 NAME       outcome EPISODE VALUE              gap PID GAP TEXT
 *   journal BYTES             node BYTES
 */
#include "base/folder.h"
#include "record/advice.h"
#include "record/cases.h"
#include "record/distil.h"
#include "spectrum/stacks_file.h"
#include "tests/fuzz/parts.h"
#include "tests/fuzz/ranking.h"

#define RUN "run"

typedef struct {
    const char *folder;
    GString *journal, *tree;
    unsigned trees;
    uint64_t time;
    GPtrArray *functions; /* the SYMBOL and PATH of each, whose index is its offset */
} Script;

static void write_file(const char *name, Slice bytes)
{
    g_autofree char *path = g_build_filename(RUN, name, NULL);
    g_free(fuzz_file(path, bytes));
}

static uint32_t take_number(Slice *line)
{
    g_autofree char *word = slice_dup(slice_cut(line, ' '));
    return (uint32_t)g_ascii_strtoll(word, NULL, 10);
}

/* Nothing may name a file outside the folder. */
static void append_words(GString *out, Slice words)
{
    for (size_t i = 0; i < words.len; i++)
        g_string_append_c(out, words.data[i] == ' '   ? '\0'
                               : words.data[i] == '/' ? '_'
                                                      : words.data[i]);
}

static void add_event(Script *script, EventKind kind, uint32_t pid, uint32_t value, Slice texts)
{
    Event event = { (uint32_t)(sizeof event + texts.len), kind, (int32_t)pid, (int32_t)value,
                    ++script->time };
    g_string_append_len(script->journal, (const char *)&event, sizeof event);
    slice_append(script->journal, texts);
}

static void end_tree(Script *script)
{
    g_autofree char *name = g_strdup_printf(TREE_PREFIX "%u", script->trees++);
    if (script->tree->len)
        write_file(name, slice_of_string(script->tree));
    g_string_truncate(script->tree, 0);
}

static void start_tree(Script *script, uint32_t pid, uint32_t innermost)
{
    end_tree(script);
    g_autofree char *name = g_strdup_printf(TREE_PREFIX "%u", script->trees);
    add_event(script, EVENT_TREE, pid, 0, slice_of(name));
    TreeHeader header = { .count = UINT32_MAX, .threads[0].innermost = innermost };
    Node none = { 0 };
    g_string_append_len(script->tree, (const char *)&header, sizeof header);
    g_string_append_len(script->tree, (const char *)&none, sizeof none);
}

static void add_node(Script *script, bool is_root, uint32_t first, uint32_t second, Slice function)
{
    Node node = { .root = { ++script->time, first, second }, .flags = NODE_IS_ROOT };
    if (!is_root) {
        g_autofree char *text = slice_dup(function);
        unsigned offset = script->functions->len;
        if (!g_ptr_array_find_with_equal_func(script->functions, text, g_str_equal, &offset))
            g_ptr_array_add(script->functions, g_steal_pointer(&text));
        node = (Node){ .call.offset = offset, .caller = first, .flags = second };
    }
    g_string_append_len(script->tree, (const char *)&node, sizeof node);
}

static void add_stack(Script *script, uint32_t episode, uint32_t role, Slice functions)
{
    g_autoptr(GString) body = g_string_new_len((const char *)&role, sizeof role);
    while (functions.len) {
        uint32_t number = take_number(&functions);
        g_string_append_len(body, (const char *)&number, sizeof number);
    }
    add_event(script, EVENT_STACK, 0, episode, slice_of_string(body));
}

static void follow(Script *script, Slice line)
{
    static const char *const events[] = {
        [EVENT_FORK] = "fork",       [EVENT_EXIT] = "exit",           [EVENT_REAP] = "reap",
        [EVENT_COMPILE] = "compile", [EVENT_FUNCTION] = "function",   [EVENT_EPISODE] = "episode",
        [EVENT_NAME] = "name",       [EVENT_OUTCOME] = "outcome",     [EVENT_GAP] = "gap",
        [EVENT_UNITS] = "units",     [EVENT_OTHER_FUNCTION] = "other"
    };
    Slice verb = slice_cut(&line, ' ');
    if (slice_is(verb, "journal") || slice_is(verb, "node")) {
        append_words(slice_is(verb, "node") ? script->tree : script->journal, line);
        return;
    }

    uint32_t first = take_number(&line), second = take_number(&line);
    if (slice_is(verb, "exec") || slice_is(verb, "lost")) {
        g_autoptr(GString) facts = g_string_new(slice_is(verb, "exec") ? script->folder : "");
        append_words(facts, slice_of(" pipe:[1] "));
        append_words(facts, line);
        add_event(script, EVENT_EXEC, first, second, slice_of_string(facts));
    } else if (slice_is(verb, "tree")) {
        start_tree(script, first, second);
    } else if (slice_is(verb, "stack")) {
        add_stack(script, first, second, line);
    } else if (slice_is(verb, "root") || slice_is(verb, "call")) {
        add_node(script, slice_is(verb, "root"), first, second, line);
    }
    g_autoptr(GString) texts = g_string_new(NULL);
    append_words(texts, line);
    for (size_t kind = 0; kind < G_N_ELEMENTS(events); kind++)
        if (events[kind] && slice_is(verb, events[kind]))
            add_event(script, (EventKind)kind, first, second, slice_of_string(texts));
}

/* No module holds the functions, so they get here what libdw would have told. */
static void name_functions(Symbols *symbols, const GPtrArray *functions)
{
    for (unsigned i = 0; i < functions->len; i++) {
        const char *text = functions->pdata[i], *space = strchr(text, ' ');
        Symbol *function = (Symbol *)symbols_function(symbols, 0, i);
        g_free(function->symbol);
        function_name_clear(&function->name);
        function->symbol = g_strndup(text, strcspn(text, " "));
        function->name = function_name_of(function->symbol);
        function->path = space ? space + 1 : NULL;
    }
}

static void write_files(Slice bytes, Recording *recording)
{
    while (bytes.len) {
        g_autofree char *name = fuzz_take_name(&bytes);
        Slice text = fuzz_take_part(&bytes);
        if (!name || g_str_equal(name, "log")) {
            input_append(recording->log, text, NULL);
        } else if (g_str_has_suffix(name, ".stacks")) {
            g_autoptr(Input) input = fuzz_input("probe.stacks", text);
            stacks_file_read(recording->spectrum, input, NULL, NULL);
        } else if (g_str_equal(name, "LastTest.log")) {
            write_file("Testing/Temporary/LastTest.log", text);
        } else if (g_str_equal(name, "testlog.json")) {
            write_file("meson-logs/testlog.json", text);
        } else if (strchr(name, '.')) {
            write_file(name, text);
        }
    }
}

static void collect(const char *folder, const GPtrArray *functions, Recording *recording)
{
    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(Journal) journal = journal_read(folder, 1, recording->status, NULL);
    g_autoptr(Symbols) symbols = symbols_new(journal, folder);
    name_functions(symbols, functions);
    g_autoptr(Episodes) episodes = episodes_read(journal, symbols, job, NULL);
    g_autoptr(GRefString) results = results_of_input(recording->log);
    Survey survey = { journal, folder, 0, results, recording->spectrum->tests->len > 0, job };
    g_autoptr(GPtrArray) cases = cases_find(&survey, episodes);
    distil_cases(episodes, cases, recording->spectrum);

    char command[] = "./check", *words[] = { command, NULL };
    RecordingPlan plan = { .words = words, .command_line = command, .root = folder };
    advice_give(&(Findings){ &plan, recording, journal, episodes }, job);
}

FUZZ(bytes)
{
    g_autofree char *folder = g_build_filename(fuzz_folder(), RUN, NULL);
    g_autoptr(GString) journal = g_string_new(NULL), tree = g_string_new(NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(g_free);
    Script script = { folder, journal, tree, .functions = functions };
    for (Slice lines = fuzz_take_part(&bytes); lines.len;)
        follow(&script, slice_cut(&lines, '\n'));
    end_tree(&script);
    write_file(JOURNAL_NAME, slice_of_string(journal));
    write_file("configure", slice_of(""));

    g_auto(Recording) recording = { 1 << CHAR_BIT, input_new_scratch("log", NULL), spectrum_new() };
    write_files(bytes, &recording);
    collect(folder, functions, &recording);
    check_rankings(recording.spectrum);
    folder_remove(folder);
}
