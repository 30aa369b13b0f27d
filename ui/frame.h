/* Draws the whole screen: the header, the panes that are in sight, the status and the hints. */
#pragma once

#include "ui/core/workbench.h"
#include "ui/terminal/layout.h"

/* How the panes share a screen of @size. */
Shape frame_shape(const Workbench *workbench, Size size);

Size frame_draw(Workbench *workbench);
