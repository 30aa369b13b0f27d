/* The ncurses workbench. */
#pragma once

#include "app/command.h"
#include "base/text.h"

bool workbench_can_open(void);

/*
 * Shows the session, with @request's answer in its pane, until the user quits or a signal, whose
 * number goes in @ending_signal, ends it. It fails at once if @request does. Either way the
 * terminal is as it was when this returns.
 */
bool workbench_run(App *app, const Request *request, Charset charset, int *ending_signal,
                   GError **error);
