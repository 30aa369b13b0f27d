/* Stands in a tab that has no result, says how to get one, and looks again when reloaded. */
#pragma once

#include "ui/core/workbench.h"

Pane *empty_tab_new(UiContext *ui, const TabSpec *tab);

bool pane_is_empty_tab(const Pane *pane);
