/* Draws the whole screen: the header, the panes that are in sight, the status and the hints. */
#pragma once

#include "ui/core/workbench.h"

Size frame_draw(Workbench *workbench);
