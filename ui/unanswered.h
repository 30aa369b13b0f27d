/* A question whose answer the session lacks when the workbench ends is asked again at its start. */
#pragma once

#include "ui/core/workbench.h"

/* That of the present tab, or NULL. */
json_t *unanswered_to_json(const Workbench *workbench);

/* NULL unless it can be asked here with nothing but the repository and plain files. */
Request *unanswered_from_json(const json_t *json);
