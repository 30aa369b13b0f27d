/* Hands the selected row to another program: to the terminal's clipboard, or to the editor. */
#pragma once

#include "ui/core/workbench.h"

void external_copy(Workbench *workbench);

bool external_can_edit(const Pane *pane);
void external_edit(Workbench *workbench);
