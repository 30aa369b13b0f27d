/* Copies the rows that can still be read out of a damaged database. */
#pragma once

#include "base/db.h"

/*
 * Makes a sound database of @format at @to, from the file @from, which is only read. The folder of
 * @to must be private, and gets a working copy. Adds to @losses the name of each table that may
 * have lost rows. Rows may refer to some that are lost. Fails if no row at all can be read.
 */
bool db_salvage(const char *from, const char *to, const DbFormat *format, GPtrArray *losses,
                GError **error);
