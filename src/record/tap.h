/* A program that speaks TAP may print "not ok", and still exit with 0. */
#pragma once

#include "record/framework.h"

/*
 * Fails each of @cases whose speaker printed a failure: to a file, or among the @results of the
 * whole command. There, streams are matched with programs by order, and only if they are as many.
 */
void tap_judge(const char *results, GPtrArray *cases);
