#include "investigation/symptoms.h"

#include "investigation/harness_file.h"
#include "source/definition.h"
#include "source/test_path.h"
#include "szz/digest.h"
#include "szz/stems.h"

#define MOST_NAMED_TESTS 30
#define MOST_READ_FAILURES 10
#define MOST_LOG_LINES 10
#define MOST_PLACES_OF_ONE 8
#define MOST_SEARCHED_BYTES 16384

/* Of a test that is in no function, or in a long one, so many lines up to the one that failed. */
#define TEST_LINES 60

typedef struct {
    const Project *project;
    const Oid *bad;
    Symptoms *symptoms;
    GHashTable *files; /* of ParsedFile or NULL, by the path as it was said */
    IdMap *test_names;
} Reading;

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

bool symptom_word_next(Slice *rest, Slice *word)
{
    while (rest->len) {
        size_t length = 0;
        while (length < rest->len && is_word_byte(rest->data[length]))
            length++;
        *word = slice_head(*rest, length);
        *rest = slice_skip(*rest, MAX(length, 1));
        if (length > 2 || (length == 2 && g_ascii_isdigit(word->data[0])))
            return true;
    }
    return false;
}

uint64_t symptom_word_key(Slice word)
{
    uint64_t key = 1;
    for (size_t i = 0; i < word.len; i++)
        key = hash_mix(key, (unsigned char)g_ascii_tolower(word.data[i]));
    return key;
}

unsigned symptoms_say_word(const Symptoms *symptoms, Slice word)
{
    uint32_t said = idmap_get(symptoms->words, symptom_word_key(word));
    return said == ID_NONE ? 0 : said;
}

static bool has_text(const GString *whole, Slice text)
{
    return memmem(whole->str, whole->len, text.data, text.len) != NULL;
}

unsigned symptoms_say_text(const Symptoms *symptoms, Slice text)
{
    return (has_text(symptoms->messages, text) ? SAID_IN_MESSAGE : 0) |
           (has_text(symptoms->sources, text) ? SAID_IN_TEST : 0);
}

/* Compilers quote names, in straight or in curly quotes. */
static bool is_said_as_name(Slice word, Slice rest)
{
    return !g_ascii_isdigit(word.data[0]) &&
           (name_stands_out(word) || slice_starts(rest, "'") || slice_starts(rest, "\"") ||
            slice_starts(rest, "`") || slice_starts(rest, "\xe2\x80\x99"));
}

static void hear(Symptoms *symptoms, Slice text, unsigned said)
{
    for (Slice rest = text, word; symptom_word_next(&rest, &word);) {
        unsigned bits = is_said_as_name(word, rest) ? said : said & ~(unsigned)SAID_AS_NAME;
        idmap_set(symptoms->words, symptom_word_key(word),
                  bits | symptoms_say_word(symptoms, word));
    }

    GString *kept = said & SAID_IN_TEST ? symptoms->sources : symptoms->messages;
    if (said != SAID_IN_OUTPUT && kept->len < MOST_SEARCHED_BYTES) {
        slice_append(kept, slice_head(text, MOST_SEARCHED_BYTES / 4));
        g_string_append_c(kept, '\n');
    }
}

/* A log names files as the build saw them, from its own folder or from the top of the disk. */
static ParsedFile *open_file(Reading *reading, const char *path)
{
    if (!g_hash_table_contains(reading->files, path)) {
        g_autoptr(SourceFile) found = source_file_open(reading->project, reading->bad, path, NULL);
        ParsedFile *file =
            found ? parsed_file_at(reading->project->repo, reading->bad, found->file.path) : NULL;
        g_hash_table_insert(reading->files, g_strdup(path), file);
        if (file && !symptoms_is_test(reading->symptoms, file->path) &&
            file_is_harness(file, reading->test_names))
            g_ptr_array_add(reading->symptoms->harnesses, (char *)file->path);
    }
    return g_hash_table_lookup(reading->files, path);
}

static void hear_test_source(Symptoms *symptoms, const ParsedFile *file, uint32_t line,
                             bool is_start)
{
    const Function *function = source_function_at(file->source, line);
    uint32_t first = function ? function->first_line : 1;
    uint32_t last = function && is_start ? MIN(function->last_line, line + TEST_LINES) : line;
    for (uint32_t at = MAX(first, line - MIN(line, TEST_LINES)); at <= last; at++)
        hear(symptoms, blob_line(file->blob, at), SAID_IN_TEST);
    if (!g_ptr_array_find(symptoms->test_files, file->path, NULL))
        g_ptr_array_add(symptoms->test_files, (char *)file->path);
}

static void hear_place(Reading *reading, const char *path, uint32_t line, double weight)
{
    Symptoms *symptoms = reading->symptoms;
    ParsedFile *file = open_file(reading, path);
    if (!file) {
        symptoms->stray = symptoms->stray ? symptoms->stray : g_intern_string(path);
        return;
    }

    for (unsigned i = 0; i < symptoms->places->len; i++) {
        NamedPlace *known = &g_array_index(symptoms->places, NamedPlace, i);
        if (known->path == file->path && known->line == line) {
            known->weight = MAX(known->weight, weight);
            return;
        }
    }
    const Function *function = source_function_at(file->source, line);
    NamedPlace place = { file->path, line,
                         function ? g_intern_string(parsed_file_name_of(file, function)) : NULL,
                         parsed_file_line_print(file, line), weight };
    g_array_append_val(symptoms->places, place);
}

static bool hear_place_on(Reading *reading, Slice text, double weight)
{
    Slice path;
    uint32_t line;
    g_autofree char *named = crash_find_place(text, &path, &line) ? slice_dup(path) : NULL;
    if (named)
        hear_place(reading, named, line, weight);
    return named != NULL;
}

/* Finds the test of a name such as "tests/test_a.py::Suite::test_b[1]". */
static void hear_test(Reading *reading, const char *name)
{
    g_string_append_printf(reading->symptoms->tests, "%s\n", name);
    const char *colons = strstr(name, "::"), *values = strchr(name, '[');
    if (values)
        hear(reading->symptoms, slice_of(values), SAID_IN_TEST);
    if (!colons || !memchr(name, '.', (size_t)(colons - name)))
        return;

    g_autofree char *path = g_strndup(name, (size_t)(colons - name));
    g_autofree char *test = g_strndup(colons + 2, strcspn(colons + 2, "["));
    const ParsedFile *file = open_file(reading, path);
    uint32_t line = file ? definition_find(file->source, test) : 0;
    if (line && source_function_at(file->source, line))
        hear_test_source(reading->symptoms, file, line, true);
}

/* In a message that only compares values, what is quoted is data, and no name. */
static bool is_comparison(const Failure *failure)
{
    return failure->kind && g_ascii_strncasecmp(failure->kind, "assert", strlen("assert")) == 0;
}

static void hear_failure(Reading *reading, const Failure *failure)
{
    Symptoms *symptoms = reading->symptoms;
    if (failure->message)
        hear(symptoms, slice_of(failure->message),
             SAID_IN_MESSAGE | (is_comparison(failure) ? 0 : SAID_AS_NAME));

    /* A check that fails is in a test, even if its file is the product's, as in Rust. */
    const ParsedFile *file = failure->path ? open_file(reading, failure->path) : NULL;
    bool is_in_test =
        file && failure->scope == FAILURE_TEST &&
        (symptoms_is_test(symptoms, file->path) || (!failure->site && !failure->has_crashed));
    if (is_in_test)
        hear_test_source(symptoms, file, failure->line, false);
    if (failure->path)
        hear_place(reading, failure->path, failure->line, 1);
    if (failure->scope != FAILURE_TEST)
        return;

    /* pytest explains a failure on lines that start with an E. */
    unsigned places = 0;
    for (Slice rest = slice_of(failure->output ? failure->output : ""); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        hear(symptoms, line, slice_starts(line, "E  ") ? SAID_IN_MESSAGE : SAID_IN_OUTPUT);
        if (places < MOST_PLACES_OF_ONE)
            places += hear_place_on(reading, line, 0.5);
    }
}

static void hear_log(Reading *reading, const Highlights *log, bool has_messages)
{
    unsigned said = has_messages ? SAID_IN_OUTPUT : SAID_IN_MESSAGE | SAID_AS_NAME;
    const TopCrash *crash = highlights_crash(log, 0);
    if (crash)
        hear(reading->symptoms, slice_of(crash->cause), said);
    for (size_t i = 0; crash && i < MIN(crash->places->len, MOST_PLACES_OF_ONE); i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        hear_place(reading, place->path, place->line, 1.0 / (double)(i + 1));
    }

    for (size_t i = 0; i < MIN(log->lines->len, MOST_LOG_LINES); i++) {
        const TopLine *line = highlights_line(log, i);
        if (i && !line->stands_out)
            continue;
        hear(reading->symptoms, slice_of(line->message), said);
        if (!crash_line_is_pass(slice_of(line->message)))
            hear_place_on(reading, slice_of(line->message), 1.0 / (double)(i + 1 + has_messages));
    }
}

static void add_stems(Symptoms *symptoms)
{
    uint32_t stem;
    for (Slice lines = slice_of_string(symptoms->tests), word; lines.len;)
        for (Slice rest = slice_cut(&lines, '\n'); stem_next(&rest, &word, &stem);)
            if (!slice_is_nocase(slice_head(word, strlen("test")), "test"))
                idmap_set(symptoms->stems, stem, 0);
}

static IdMap *names_of_tests(const Failures *failures, const Suspects *suspects)
{
    IdMap *names = idmap_new();
    for (unsigned i = 0; failures && failures_has_tests(failures) && i < failures->all->len; i++)
        harness_note_test(names, failures_at(failures, i)->name);
    for (unsigned i = 0; suspects && i < suspects->spectrum->tests->len; i++)
        harness_note_test(names, spectrum_test(suspects->spectrum, i)->name);
    return names;
}

/* A harness may name no file when it fails, but the failing tests ran its main(). */
static void open_programs(Reading *reading, const Suspects *suspects)
{
    for (size_t i = 0; suspects && i < suspects->ranked->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        if (suspect->counts.ef && g_str_has_suffix(suspect->name, ":main")) {
            g_autofree char *path = g_strndup(suspect->name, strcspn(suspect->name, ":"));
            open_file(reading, path);
        }
    }
}

Symptoms *symptoms_read(const Project *project, const Oid *bad, const Failures *failures,
                        const Highlights *log, const Suspects *suspects)
{
    Symptoms *symptoms = g_new(Symptoms, 1);
    *symptoms = (Symptoms){ .places = g_array_new(false, false, sizeof(NamedPlace)),
                            .tests = g_string_new(NULL),
                            .test_files = g_ptr_array_new(),
                            .harnesses = g_ptr_array_new(),
                            .words = idmap_new(),
                            .stems = idmap_new(),
                            .messages = g_string_new(NULL),
                            .sources = g_string_new(NULL) };
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)parsed_file_free);
    g_autoptr(IdMap) test_names = names_of_tests(failures, suspects);
    Reading reading = { project, bad, symptoms, files, test_names };
    open_programs(&reading, suspects);

    bool has_tests = failures && failures_has_tests(failures), has_messages = false;
    for (unsigned i = 0; has_tests && i < MIN(failures->all->len, MOST_NAMED_TESTS); i++)
        hear_test(&reading, failures_at(failures, i)->name);
    for (unsigned i = 0;
         !has_tests && suspects && i < MIN(suspects->failing->len, MOST_NAMED_TESTS); i++)
        hear_test(&reading, ((const Test *)suspects->failing->pdata[i])->name);
    for (unsigned i = 0; failures && i < MIN(failures->all->len, MOST_READ_FAILURES); i++) {
        hear_failure(&reading, failures_at(failures, i));
        has_messages |=
            has_tests && failures_at(failures, i)->runner && failures_at(failures, i)->message;
    }
    if (log)
        hear_log(&reading, log, has_messages);
    add_stems(symptoms);
    symptoms->is_of_build = log && !symptoms->tests->len;
    return symptoms;
}

void symptoms_free(Symptoms *symptoms)
{
    g_array_unref(symptoms->places);
    g_string_free(symptoms->tests, true);
    g_ptr_array_unref(symptoms->test_files);
    g_ptr_array_unref(symptoms->harnesses);
    idmap_free(symptoms->words);
    idmap_free(symptoms->stems);
    g_string_free(symptoms->messages, true);
    g_string_free(symptoms->sources, true);
    g_free(symptoms);
}

double symptoms_likeness(const Symptoms *symptoms, Slice name)
{
    unsigned shared = 0, count = 0;
    uint32_t stem;
    for (Slice word; stem_next(&name, &word, &stem); count++)
        shared += idmap_get(symptoms->stems, stem) != ID_NONE;
    return (double)shared / MAX(count, 1);
}

bool symptoms_is_test(const Symptoms *symptoms, const char *path)
{
    return path_is_test(path) ||
           g_ptr_array_find_with_equal_func(symptoms->harnesses, path, g_str_equal, NULL);
}

FileKind symptoms_file_kind(const Symptoms *symptoms, const char *path)
{
    FileKind kind = file_kind_of(path);
    return kind == FILE_SOURCE && symptoms_is_test(symptoms, path) ? FILE_TEST : kind;
}

/* "tests/parse.c" is the file of the test "parse/empty", but not of "parse_more". */
bool symptoms_is_test_file(const Symptoms *symptoms, const char *path)
{
    if (!symptoms_is_test(symptoms, path))
        return false;
    if (g_ptr_array_find(symptoms->test_files, g_intern_string(path), NULL))
        return true;

    g_autofree char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    const char *tests = symptoms->tests->str;
    for (const char *at = *name ? strstr(tests, name) : NULL; at; at = strstr(at + 1, name))
        if ((at == tests || !g_ascii_isalnum(at[-1])) && !is_word_byte(at[strlen(name)]))
            return true;
    return false;
}
