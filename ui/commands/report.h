/* ":report FILE" writes what "culprit report" prints, in the format that the name's end asks for.
 */
#pragma once

#include "ui/commands/commands.h"

bool report_write_new(Workbench *workbench, const Typed *typed, GError **error);
bool report_write_over(Workbench *workbench, const Typed *typed, GError **error);
