#include "logs/wording.h"

#include "base/pattern.h"

/* What a line is about shows within this much of it. */
#define READ_BYTES 300

#define FEW_WORDS 3
#define ENDING_BYTES 48

typedef struct {
    Trait trait;
    const char *source;
} Form;

/*
 * Matched against the message, without its indentation. Colour is no trait, so that a log ranks
 * the same however it was saved.
 */
static const Form forms[] = {
    { TRAIT_SENTENCE, "(?: [a-z]{2,12},?){4}" },
    { TRAIT_NO_WORDS, "^(?:[^A-Za-z\\xc3-\\xe1\\xe3-\\xed]|[A-Za-z]{1,2}\\b)*+$" },
    { TRAIT_LABELLED_ERROR,
      "(?i)(?:^|[\\s:\\[=])(?:error|fatal|panic)(?: ?\\[?[A-Z]*\\d+\\]?)?(?::|\\]| at | in ) *\\S"
      "|^E {2,}\\S|^E: |^! \\w|\\bpanicked at\\b" },
    { TRAIT_LABELLED_WARNING, "(?i)(?:^|: |\\[)(?:\\w*warning|warn|note)(?: ?[A-Z]+\\d+)?[:\\]]" },
    { TRAIT_EXCEPTION, "\\w(?:Error|Exception|Failure)\\b(?:[:)]| at |$)|^\\*\\* \\(\\w" },
    { TRAIT_COMPARISON,
      "(?i)\\bexpect(?:ed|ing)?\\b|\\bassert|\\b(?:actual|received|got|want|left|right) ?:"
      "|\\bbut (?:got|was|found)\\b|\\bnot (?:equal|match)| != |\\bmismatch|\\bdiffers?\\b" },
    { TRAIT_NOT_FOUND,
      "(?i)\\bno such\\b|\\bnot (?:be )?(?:found|find|exist|available|defined|declared|installed)"
      "|\\bno (?:\\S+ ){1,3}(?:found|named)\\b|\\bno (?:rule|matching)\\b|n't (?:find|exist)"
      "|\\b(?:cannot|unable to|not|to) (?:find|locate|resolve|open|load)\\b"
      "|\\b(?:undefined|undeclared|unresolved|unknown|missing)\\b" },
    { TRAIT_TIMEOUT, "(?i)\\btimed? ?out\\b|\\bno output has been|\\bexceed(?:ed|s)\\b|\\bkilled\\b"
                     "|\\bout of memory|\\bsegmentation fault|\\bcore dumped|\\bno space left" },
    { TRAIT_NETWORK,
      "(?i)\\bconnect(?:ion)?\\b|\\b(?:40[0-9]|50[0-4])\\b[ \\]]|\\bE(?:CONN|NOTF)" },
    { TRAIT_DEMAND,
      "(?i)\\b(?:should|must|needs?|requires?|required|instead|unused|never|not allowed|trailing"
      "|too (?:long|many|few|large)|longer than|forgot|(?:re)?formatted|reformat|outdated"
      "|out of date|(?:is|are|was|were|has|have) not?)\\b" },
    { TRAIT_FINDING, "^\\d+:\\d+:? +\\w|^[^\\s:]+\\.\\w+(?::\\d+){1,2}:? ?[A-Za-z\\[]"
                     "|^[^\\s:]+\\.\\w+ ?[(\\[]\\d+, ?\\d+[)\\]]|\\bline \\d+,? col"
                     "| [(\\[][a-z@]+(?:[-/][a-z]+)+[)\\]]$" },
    { TRAIT_NAMES_PLACE, "\\w\\.[A-Za-z]{1,6}(?::\\[?|\\()\\d|\\bline:? \\d" },
    { TRAIT_PATH_ONLY, "^[\\w.@~-]*+/[\\w./@-]*\\.[A-Za-z]{1,6}(?::\\d+)*:?$" },
    { TRAIT_FAILED_TEST,
      "^\\W{0,8}(?:FAIL(?:ED|URE)?\\b|not ok\\b|(?:Failure|Error):$)|^(?:✗|✖|✕|×|✘|●|❌|⨯) "
      "|\\bFAIL(?:ED|URE)?\\W*(?:\\[.*\\]|\\(.*\\))?$|^_{3,} \\S.* _{3,}$|^\\d+\\) \\S"
      "|<<< (?:FAILURE|ERROR)|^---- .* stdout ----|^ERROR: \\w+ \\(|\\bFailed test\\b|^\\[-\\] " },
    { TRAIT_NUMBERED, "^\\d{1,3}[.)](?: |$)" },
    { TRAIT_SUCCESS, "^\\W{0,8}(?:ok|OK|[Ss]kipping)\\b|\\b(?:ok|OK|[Pp]assed|SUCCESS)"
                     "\\W*(?:[\\d.]+ ?\\w*\\W*)?$|✓|✔|(?i:\\bsuccess(?:ful|fully)?\\b)" },
    { TRAIT_TALLY,
      "(?i)\\b\\d+ (?:\\w+ )?(?:errors?|failed|failures?|failing|problems?|passed|passing|tests"
      "|examples|warnings?|offenses?|issues?)\\b|\\b(?:failures|errors|failed|tests)[:=] *\\d" },
    { TRAIT_VERDICT,
      "(?i)^\\W*(?:(?:some|the|there|were|was|a|build|tests?|run|job|summary|result|with|fail\\w*"
      "|errors?|aborted|found|occurred)\\b[\\W\\d]*)++$|^FAIL\\s+\\S+\\s+[\\d.]+s$"
      "|^\\W*(?:finished|done|ran \\d+ tests?) in \\d|^\\W*(?:total |elapsed )?time:"
      "|^\\S+:\\d+: \\w+(?:Error|Exception)$" },
    { TRAIT_FRAME,
      "^(?:from )?\\S+:\\d+:in [`'][^']*'$|^(?:\\(\\w+\\) )?\\S+:\\d+: [\\w. ]+\\S*/\\d$"
      "|^\\S+:(?:\\d+:)? in (?:function|main chunk|field|\\w+$)|^#\\d+ +\\S" },
    { TRAIT_HEADING, ":$|^(?:[=*#-]{3,}) .* [=*#-]{3,}$" },
    { TRAIT_DIFF, "^(?:diff |--- [^FPS]|\\+\\+\\+ |@@ |[-+](?:\\s|$)|modified: |Files .* differ)" },
    { TRAIT_COMMAND, "^(?:\\$ |\\++ ?[a-z/.]|> \\S+@|> [a-z]|Run |\\[command\\]|##\\[group\\])"
                     "|(?: --?[A-Za-z]\\S*.*?){3}" },
    { TRAIT_PROGRESS,
      "^\\W{0,8}(?!Warning|Missing|Nothing|Failing)(?:[A-Za-z][a-z]{1,12}ing|Downloaded|Installed"
      "|Get:\\d+|RUN|Done|Finished)\\b|\\d%|\\[ *\\d+/\\d+\\]|\\d ?[kKMG]i?B\\b|\\.\\.\\.$" },
    { TRAIT_ADVICE, "(?i)\\b(?:please|you (?:can|may|might|should)|see |try |consider|for more"
                    "|did you mean|make sure|re-?run|this is (?:most )?(?:likely|probably))"
                    "|^\\W*(?:hint|help|note|tip)\\b|\\blog of this\\b" },
    { TRAIT_EXIT, "(?i)\\bexit(?:ed)?(?: with)?(?: \\w+){0,2}:? [1-9]|\\*\\*\\* .*Error \\d"
                  "|\\b(?:command|build|job|script|task|process)\\b.{0,80}\\b(?:failed|exited)\\b"
                  "|\\bnon-zero\\b|\\bELIFECYCLE\\b|^npm ERR!|\\baborted!|^Done\\. "
                  "|\\brecipe for target\\b" },
    { TRAIT_TOLERATED, "(?i)\\bwarn|\\bdeprecat|\\bretry|\\boptional\\b|\\bignor(?:ed|ing)\\b"
                       "|\\bfalling back|\\bnotice\\b|\\bcache\\b|^\\W*(?:info|debug|checking)\\b"
                       "|^-- " },
    { TRAIT_SOURCE, "[;{}]$|^>? *\\d* +\\||^[\\^~ ]+$|^(?:def|if|return|import|from|for|const|let"
                    "|var|raise|throw|self|#include)\\b[^:]*:?$|^[\\w.]+ = |^[\\w.]+\\(.*\\)$" },
    { TRAIT_URL, "\\bhttps?://" },
};

struct Wording {
    Pattern *forms[G_N_ELEMENTS(forms)], *passed_test;
};

Wording *wording_new(void)
{
    Wording *wording = g_new(Wording, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        wording->forms[i] = pattern_builtin(forms[i].source);
    wording->passed_test = pattern_builtin(passed_test_source);
    return wording;
}

void wording_free(Wording *wording)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        pattern_free(wording->forms[i]);
    pattern_free(wording->passed_test);
    g_free(wording);
}

static unsigned count_words(Slice text)
{
    unsigned count = 0;
    while (text.len)
        count += slice_cut(&text, ' ').len > 0;
    return count;
}

uint64_t wording_read(Wording *wording, const LogSet *set, LineId line, Traits *traits)
{
    g_auto(LogLine) read = log_set_read(set, line);
    Slice message = slice_trim_start(slice_of(read.message));
    traits_add(traits, TRAIT_INDENTED, message.data != read.message);
    traits_add(traits, TRAIT_LONG, message.len > READ_BYTES);

    message = slice_head(message, READ_BYTES);
    if (pattern_find(wording->passed_test, message, 0)) {
        traits_add(traits, TRAIT_PASSED_TEST, true);
        return 0;
    }

    traits_add(traits, TRAIT_SHORT, count_words(message) <= FEW_WORDS);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        traits_add(traits, forms[i].trait, pattern_find(wording->forms[i], message, 0));
    return message.len < ENDING_BYTES ? 0
                                      : hash_slice(slice_skip(message, message.len - ENDING_BYTES));
}
