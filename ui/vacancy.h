/* Stands in a tab that has no result, says how to get one, and looks again when reloaded. */
#pragma once

#include "ui/bench.h"

Pane *vacancy_new(Desk *desk, const TabSpec *tab);

bool pane_is_vacancy(const Pane *pane);
