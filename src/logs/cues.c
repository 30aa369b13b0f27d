#include "logs/cues.h"

#include "base/idmap.h"
#include "base/pattern.h"
#include "crash/crash.h"
#include "crash/take.h"
#include "logs/words.h"

/* Known words are kept as hashed bits. When they fill up, no word looks new, which does no harm. */
#define KNOWN_BITS ((size_t)1 << 23)

/* Most words are in no list, and a sieve of this size tells so without a look-up. */
#define SIEVE_SIZE 8192

/* Lower-case words, and pairs of words. */
static const char *const error_words[] = {
    "abort",    "aborted",   "aborting",  "assert",   "assertion", "crash",  "crashed",
    "err",      "error",     "errored",   "errors",   "exception", "fail",   "failed",
    "failing",  "fails",     "failure",   "failures", "fatal",     "not ok", "panic",
    "panicked", "traceback", "unhandled", "uncaught",
};

static const char *const trouble_words[] = {
    "but got",     "but was",      "cannot",        "can t",         "conflict",    "core dumped",
    "corrupt",     "corrupted",    "could not",     "couldn t",      "deadlock",    "denied",
    "does not",    "doesn t",      "exceeded",      "exhausted",     "expected",    "forbidden",
    "illegal",     "incompatible", "incorrect",     "invalid",       "killed",      "malformed",
    "mismatch",    "missing",      "no rule",       "no space",      "no such",     "not allowed",
    "not defined", "not found",    "not permitted", "of memory",     "overflow",    "refused",
    "rejected",    "segfault",     "segmentation",  "terminated by", "timed out",   "too many",
    "unable",      "unauthorized", "unavailable",   "unbound",       "undeclared",  "undefined",
    "unexpected",  "unreachable",  "unrecognized",  "unresolved",    "unsupported", "violation",
    "want",        "wanted",       "wrong",
};

static const char *const warning_words[] = { "deprecated", "note", "retrying", "warn", "warning" };

/* A count of none, or a promise, takes the alarm out of the next word. */
static const char *const disarming_words[] = { "0",      "no",       "as", "without", "expecting",
                                               "ignore", "ignoring", "on", "if" };

/* A line that passes on an exit status, gives advice, or echoes a command. */
static const char wrapper_source[] =
    "(?i)^g?make(?:\\[\\d+\\])?: (?:\\*\\*\\* \\[|Target )|^collect2|^ninja: build stopped"
    "|\\bexit(?:ed|ing)?(?: with)?(?: an?| non-zero| failure)*(?: exit)? (?:code|status)\\b"
    "|\\breturned \\d+ exit|marked build as|\\bbuild fail(?:ed|ure)\\b|^finished: "
    "|\\bjob failed|\\bprevious errors?\\b"
    "|\\b(?:re-?run|for more information|for details|please (?:see|read|refer|report))\\b"
    "|^(?:see|to see|hint|help|try)\\b|^\\++ "
    "|^error: (?:could not compile|aborting due)|\\bnot a problem with|\\blogging output above"
    "|^npm (?:ERR!|error) (?:code|errno|path|command|a complete|lifecycle|workspace|location)";

/* A line that names a test that failed, or counts them. */
static const char failure_notice_source[] =
    "^\\W*(?:FAIL(?:ED|URES?)?|ERRORS?|not ok|[A-Z]+ ERROR)\\b(?!.* - \\S)"
    "(?::? ?\\S*(?: \\(.*\\))?|[^a-z]*)\\W*$"
    "|^not ok \\d|\\*\\*\\*\\s?[A-Z]|\\((?:Failed|SEGFAULT)\\)$"
    "|(?:\\.\\.\\.|\\s)\\s*(?:FAIL(?:ED|URE)?|ERROR)\\W*(?:\\[.*\\])?$"
    "|(?i:\\b\\d+ (?:\\w+ )?(?:errors?|failed|failures?|failing)\\b"
    "|\\b(?:failures|errors|fail|failed)[:= ] *\\d+"
    "|\\btests? (?:failed|result)|^\\W*(?:failures|errors)\\b|^Traceback )";

const char passed_test_source[] =
    "^(?:✓|✔|√|✅|○|↓|\\[\\+\\] |ok \\d|\\[ *(?:OK|ok|PASS|pass|SKIPPED) *\\]"
    "|(?:--- )?(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL)\\b|[Ss]kipped:|Passed \\S)"
    "|(?:\\.\\.\\. ?(?:ok|OK|ignored|skipped\\b.*|expected failure)|\\.{3} +Passed .*"
    "| (?:PASS(?:ED)?|SKIPPED|XFAIL)(?: \\(.*\\))?(?: +\\[ *\\d+%\\])?)$";

/* The bits of one line's words. They lie far apart, so they are fetched some time before use. */
typedef struct {
    uint32_t bits[WORDS_READ_BYTES / 2];
    size_t count;
} WordBits;

struct CueReader {
    IdMap *words;           /* to their Cue, or to DISARMS */
    bool sieve[SIEVE_SIZE]; /* by the hash of the last word of each entry */
    uint8_t *known;
    WordBits learnt; /* of the last passing line, and not yet set in @known */
    Pattern *wrapper, *failure_notice, *passed_test;
};

#define DISARMS (1u << 16)

static void add_words(CueReader *reader, const char *const *words, size_t count, uint32_t cue)
{
    for (size_t i = 0; i < count; i++) {
        Words entry;
        words_start(&entry, slice_of(words[i]));
        uint64_t first = word_hash_in_lower_case(words_next(&entry));
        Slice second = words_next(&entry);
        uint64_t last = second.len ? word_hash_in_lower_case(second) : first;
        idmap_set(reader->words, second.len ? hash_mix(first + 1, last) : last, cue);
        reader->sieve[last % SIEVE_SIZE] = true;
    }
}

CueReader *cue_reader_new(void)
{
    CueReader *reader = g_new(CueReader, 1);
    *reader = (CueReader){
        .words = idmap_new(),
        .known = g_malloc0(KNOWN_BITS / 8),
        .wrapper = pattern_builtin(wrapper_source),
        .failure_notice = pattern_builtin(failure_notice_source),
        .passed_test = pattern_builtin(passed_test_source),
    };
    add_words(reader, error_words, G_N_ELEMENTS(error_words), CUE_ERROR_WORD);
    add_words(reader, trouble_words, G_N_ELEMENTS(trouble_words), CUE_TROUBLE);
    add_words(reader, warning_words, G_N_ELEMENTS(warning_words), CUE_WARNING);
    add_words(reader, disarming_words, G_N_ELEMENTS(disarming_words), DISARMS);
    return reader;
}

void cue_reader_free(CueReader *reader)
{
    idmap_free(reader->words);
    g_free(reader->known);
    pattern_free(reader->wrapper);
    pattern_free(reader->passed_test);
    pattern_free(reader->failure_notice);
    g_free(reader);
}

static void fetch_bits(const CueReader *reader, Slice masked, WordBits *line)
{
    Words words;
    words_start(&words, masked);
    size_t count = 0;
    for (Slice word; (word = words_next(&words)).len;) {
        uint32_t bit = (uint32_t)(word_hash(word) % KNOWN_BITS);
        __builtin_prefetch(&reader->known[bit / 8]);
        line->bits[count++] = bit;
    }
    line->count = count;
}

static void set_learnt_bits(CueReader *reader)
{
    for (size_t i = 0; i < reader->learnt.count; i++)
        reader->known[reader->learnt.bits[i] / 8] |= (uint8_t)(1 << reader->learnt.bits[i] % 8);
    reader->learnt.count = 0;
}

void cue_reader_learn(CueReader *reader, Slice masked)
{
    set_learnt_bits(reader);
    fetch_bits(reader, masked, &reader->learnt);
}

static bool has_new_word(CueReader *reader, const WordBits *line)
{
    set_learnt_bits(reader);
    unsigned all = 1;
    for (size_t i = 0; i < line->count; i++)
        all &= (unsigned)reader->known[line->bits[i] / 8] >> line->bits[i] % 8;
    return !all;
}

/* As in -Werror, error.c, on_error or tests/failures/. */
static bool is_part_of_name(Slice word, Slice line)
{
    const char *end = word.data + word.len, *line_end = line.data + line.len;
    bool follows = word.data > line.data && strchr("_/\\-.=$", word.data[-1]) &&
                   (word.data - 1 == line.data || word.data[-2] != '.');
    bool leads = end + 1 < line_end && strchr("_/\\-.=", *end) && g_ascii_isalnum(end[1]);
    return follows || leads;
}

/* A class such as IOException, when it is thrown and not just named. */
static bool is_thrown(Slice word, Slice rest)
{
    return (!rest.len || slice_starts(rest, ":") || slice_starts(rest, " at ")) &&
           word.len > strlen("Error") && (ends_with(word, "Exception") || ends_with(word, "Error"));
}

static uint32_t cue_of(const CueReader *reader, uint64_t key)
{
    uint32_t cue = idmap_get(reader->words, key);
    return cue == ID_NONE ? 0 : cue;
}

static Cues read_words(const CueReader *reader, Slice line)
{
    uint32_t cues = 0;
    uint64_t previous = 0;
    bool is_disarmed = false;
    Words words;
    words_start(&words, line);
    for (Slice word; (word = words_next(&words)).len;) {
        Slice rest = slice_skip(words.line, (size_t)(word.data - words.line.data) + word.len);
        if (is_thrown(word, rest))
            cues |= CUE_ERROR_WORD | CUE_TROUBLE;

        uint64_t hash = word_hash_in_lower_case(word), pair_key = hash_mix(previous + 1, hash);
        previous = hash;
        if (!reader->sieve[hash % SIEVE_SIZE]) {
            is_disarmed = false;
            continue;
        }

        uint32_t pair = cue_of(reader, pair_key), own = cue_of(reader, hash);
        uint32_t found = pair | (is_disarmed ? 0 : own);
        bool counts_none =
            found != CUE_TROUBLE &&
            (slice_starts(rest, ": 0") || slice_starts(rest, " 0") || slice_starts(rest, ":  0"));
        if (found && !counts_none && !is_part_of_name(word, words.line))
            cues |= found;
        is_disarmed = own == DISARMS && slice_starts(rest, " ");
    }
    return (Cues)(cues & CUES_OF_TEXT);
}

static bool starts_with_place(Slice line)
{
    Slice path;
    uint32_t number;
    Slice rest = line, first = slice_cut(&rest, ' ');
    return memchr(first.data, '.', first.len) && crash_find_place(line, &path, &number) &&
           path.data == line.data;
}

Cues cue_reader_read(CueReader *reader, Slice message, Slice masked, bool is_error)
{
    message = slice_head(message, WORDS_READ_BYTES);
    if (crash_line_is_frame(message))
        return CUE_FRAME;
    message = slice_trim_start(message);

    WordBits bits;
    fetch_bits(reader, masked, &bits);
    Cues cues = read_words(reader, message);
    if (cues && pattern_find(reader->passed_test, message, 0))
        cues = 0;
    cues |= starts_with_place(message) ? CUE_PLACE : 0;
    cues |= has_new_word(reader, &bits) ? CUE_NEW_WORD : 0;
    if ((cues & CUE_PLACE) || !(is_error || (cues & (CUE_ERROR_WORD | CUE_TROUBLE))))
        return cues;
    if (pattern_find(reader->wrapper, message, 0))
        return cues | CUE_WRAPPER;
    if ((cues & CUE_ERROR_WORD) && !(cues & CUE_TROUBLE) &&
        pattern_find(reader->failure_notice, message, 0))
        return cues | CUE_FAILURE_NOTICE;
    return cues;
}

bool dump_holds(ObjectDump *dump, Slice message)
{
    Slice text = slice_trim_start(message);
    size_t indentation = message.len - text.len;
    if (!text.len)
        return false;
    if (dump->is_open && indentation > dump->indentation)
        return true;

    bool closes = dump->is_open && strchr("}])", text.data[0]);
    *dump = (ObjectDump){ byte_is_one_of(text.data[text.len - 1], "{[("), indentation };
    return closes;
}
