/* A run's failures in a session. For the files of this module, within a transaction. */
#pragma once

#include "base/db.h"
#include "runners/failures.h"

/* Only the first LIMIT_KEPT_OUTPUTS keep their output. */
void failures_store(Db *db, int64_t run, const Failures *failures);

/* NULL if none were stored with @run. */
Failures *failures_restore(Db *db, int64_t run);
