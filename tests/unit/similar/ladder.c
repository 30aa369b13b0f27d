#include "similar/ladder.h"

#include "tests/unit/unit.h"

/* @expected has a line for each rung: its name, where it looks, and its words. */
static void assert_rungs(const GPtrArray *ladder, const char *expected)
{
    g_autoptr(GString) shown = g_string_new(NULL);

    for (unsigned i = 0; i < ladder->len; i++) {
        const Rung *rung = ladder->pdata[i];
        g_autofree char *words = g_strjoinv(" ", rung->words);
        g_string_append_printf(shown, "%s%s%s: %s\n", rung->name,
                               rung->is_title_only ? " in title" : "",
                               rung->is_body_only ? " in body" : "", words);
    }
    ck_assert_str_eq(shown->str, expected);
}

static void assert_ladder(const char *title, const char *body, const char *cause,
                          const char *expected)
{
    g_autoptr(GPtrArray) ladder = ladder_build(title, body, cause, NULL);
    assert_rungs(ladder, expected);
}

TEST(the_projects_name_is_left_out_however_it_is_cut_into_words)
{
    g_autoptr(GPtrArray) dotted =
        ladder_build("Chart.js draws no chart", "TypeError: chart.js lost it", NULL, "Chart.js");
    assert_rungs(dotted, "exception in body: TypeError lost it\n"
                         "summary in title: draws chart\nsummary: draws chart\n");

    g_autoptr(GPtrArray) dashed = ladder_build("cli hangs if Commons CLI", "", NULL, "commons-cli");
    assert_rungs(dashed, "summary in title: cli hangs\nsummary: cli hangs\n");
}

TEST(only_plain_words_are_stemmed)
{
    g_autoptr(GPtrArray) ladder =
        ladder_build("Fails when Training models on tweets.txt with loadFiles", "", NULL, NULL);
    ladder_stem(ladder);
    assert_rungs(ladder, "condition in title: train model on tweets.txt with loadFiles\n");
}

TEST(the_three_strategies_give_the_queries_of_table_4)
{
    assert_ladder("",
                  "java.lang.NullPointerException: Attempt to invoke virtual method "
                  "'java.lang.Object android.widget.FrameLayout.getTag(int)' on a null object "
                  "reference\r\n\tat a.B.c(B.java:1)",
                  NULL,
                  "exception in body: NullPointerException Attempt to invoke virtual method java "
                  "lang Object android widget FrameLayout getTag int on a null object reference\n");
    assert_ladder(
        "Stemmer exception when training word2vec with the supplied tweets_clean.txt file!", "",
        NULL, "condition in title: training word2vec with the supplied tweets_clean.txt file\n");
    assert_ladder("SwedishStemmer (and DutchStemmer?) not thread safe", NULL, NULL,
                  "summary in title: SwedishStemmer DutchStemmer thread safe\n"
                  "summary: SwedishStemmer DutchStemmer thread safe\n");
}

TEST(the_motivating_example_drops_the_particulars_of_its_message)
{
    assert_ladder("Fails while saving",
                  "The exact message is : java.io.UTFDataFormatException: encoded string too long: "
                  "93067 bytes",
                  NULL,
                  "exception in body: UTFDataFormatException encoded string too long\n"
                  "condition in title: saving\n");
}

TEST(the_last_cause_beats_the_first_exception)
{
    assert_ladder("",
                  "AnalysisEngineProcessException: Annotator processing failed.\n"
                  "Caused by: java.lang.RuntimeException: wrapped\n"
                  "Caused by: java.lang.StringIndexOutOfBoundsException: String index out of "
                  "range: 8\n",
                  "ignored",
                  "exception in body: StringIndexOutOfBoundsException String index out of range\n");
    assert_ladder("", "a KeyError and then a ValueError", NULL, "exception in body: KeyError\n");
}

TEST(a_crash_that_is_no_exception_is_asked_for_by_its_cause)
{
    assert_ladder("", "frame.c:213: runtime error: load of misaligned address 0x5581a3",
                  "load of misaligned address 0x5581a3",
                  "exception in body: load of misaligned address\n");
}

TEST(a_condition_is_a_whole_word_with_something_after_it)
{
    assert_ladder("Notify if", "", NULL, "summary in title: Notify\nsummary: Notify\n");
    assert_ladder("It isn't", "", NULL, "");
}
