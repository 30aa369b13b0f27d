/* The origins that a fix's own message names. They are a claim, and never enter a ranking. */
#pragma once

#include "git/repo.h"

/* A GArray of Oid: the commits of @repo that the "Fixes:" trailers of @message name. */
GArray *declared_origins(Repo *repo, const char *message);
