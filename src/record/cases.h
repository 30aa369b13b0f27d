/* Cuts the tests that the runners saw into the finest cases whose outcomes can be trusted. */
#pragma once

#include "record/framework.h"
#include "record/survey.h"

/* Every test of the command that ran recorded code, as a list of Case. */
GPtrArray *cases_find(const Survey *survey, const Episodes *episodes);
