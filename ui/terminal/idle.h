/*
 * Lets a program that drives the workbench wait until there is nothing left to happen. If
 * CULPRIT_IDLE_FILE names a file, each frame adds a line to it: "idle" or "busy", how many keys
 * have been handled, and the width and height.
 */
#pragma once

#include "ui/terminal/screen.h"

void idle_report(bool is_idle, size_t keys, Size size);
