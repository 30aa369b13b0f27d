/* The actions that reach outside the workbench: the clipboard, the editor and the shell. */
#pragma once

#include "ui/bench.h"

bool outside_allows(const Bench *bench, Action action);
void outside_act(Bench *bench, Action action);

/* Gives the terminal back and stops, as signals_suspend(), until the shell's fg. */
void outside_suspend(Bench *bench, bool is_whole_job);
