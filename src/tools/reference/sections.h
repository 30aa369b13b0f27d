/* What is generated from the program's tables, for the manual and for the shells' completions. */
#pragma once

#include "app/command.h"

void section_commands(GString *out);
void section_options(GString *out);
void section_common_options(GString *out);
void section_actions(GString *out);

void section_bash(GString *out);
void section_zsh(GString *out);
void section_fish(GString *out);
