/* Gives a key to the open prompt or, if there is none, does the action that it is bound to. */
#pragma once

#include "ui/core/workbench.h"

void keys_press(Workbench *workbench, const Key *key);
