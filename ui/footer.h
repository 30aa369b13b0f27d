/* The lines at the bottom of the screen: the status, and the hints or the prompt. */
#pragma once

#include "ui/bench.h"
#include "ui/viewport.h"

/* Returns how many lines it took: a message may need more than one. */
int footer_draw(const Bench *bench, const Viewport *whole);
