/* The text of --help, made from the tables of commands and options. */
#pragma once

#include "app/command.h"

GString *help_text(const Command *command);
