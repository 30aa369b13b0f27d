#include "ui/panes/panes.h"

const PaneKinds pane_kinds = {
    .suspects = suspects_pane_new,
    .trace = trace_pane_new,
    .log = log_pane_new,
    .fixes = fixes_pane_new,
    .commits = commits_pane_new,
    .writers = writers_pane_new,
    .fix_question = fix_question_pane_new,
    .chain = chain_pane_new,
    .diff = diff_pane_new,
    .log_mentions = log_mentions_pane_new,
    .log_missing = log_missing_pane_new,
};
