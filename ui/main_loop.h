/* The workbench's life: opening the panes, the loop that waits for keys and tasks, and leaving. */
#pragma once

#include "app/command.h"
#include "base/text.h"

bool main_loop_can_run(void);

/*
 * Shows the session, with @request's answer in its pane, until the user quits or a signal, whose
 * number goes in @ending_signal, ends it. It fails at once if @request does. Either way the
 * terminal is as it was when this returns.
 */
bool main_loop_run(App *app, const Request *request, Charset charset, int *ending_signal,
                   GError **error);
