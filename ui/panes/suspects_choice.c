/* The choice of formula and test is kept with where the user was, and leaves the results alone. */
#include "ui/panes/suspects.h"

#define CHOICE_KEY "suspects_choice"

void choice_remember(App *app, int64_t run, const Formula *asked, const Suspects *suspects)
{
    Session *session = run ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    if (!session)
        return;

    const GPtrArray *failing = suspects->failing;
    bool is_one_test = failing->len == 1 && suspects->spectrum->failed > 1;
    g_autoptr(json_t) view = session_load_view(session);
    view = view ? view : json_object();
    json_object_set_new(
        view, CHOICE_KEY,
        json_pack("{s:I, s:s, s:s, s:o}", "run", (json_int_t)run, "asked", asked->name, "formula",
                  suspects->formula->name, "test",
                  json_text(is_one_test ? ((const Test *)failing->pdata[0])->name : "")));
    session_save_view(session, view, NULL);
}

bool choice_recall(App *app, int64_t run, Inquiry *inquiry)
{
    Session *session = run ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    g_autoptr(json_t) view = session ? session_load_view(session) : NULL;
    const json_t *choice = json_object_get(view, CHOICE_KEY);
    const Formula *formula = formula_find(json_get_text(choice, "formula"));
    if (!formula || json_get_integer(choice, "run") != run ||
        !g_str_equal(json_get_text(choice, "asked"), inquiry->formula->name))
        return false;

    bool is_change = formula != inquiry->formula;
    inquiry->formula = formula;
    for (unsigned i = 0; inquiry->tests->len > 1 && i < inquiry->tests->len; i++) {
        const Test *test = inquiry->tests->pdata[i];
        if (g_str_equal(test->name, json_get_text(choice, "test"))) {
            inquiry_choose(inquiry, test);
            is_change = true;
        }
    }
    return is_change;
}
