/* The top line: the tabs, the way to the present pane, and where the workbench is. */
#pragma once

#include "ui/bench.h"

void header_draw(const Bench *bench, int width);
