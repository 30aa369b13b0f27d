/*
 * Notes the Python packages that a command could import, from the names of their metadata. No
 * interpreter is started. Any thread.
 */
#pragma once

#include "record/installed.h"
#include "record/surroundings.h"

/*
 * Those of the interpreter that the command names, or else of python3. The project's other virtual
 * environments, tox's and nox's among them, are noted as "requests in .tox/py312".
 */
void python_packages_note(const CommandContext *context, Surroundings *surroundings);
