/* The shapes of an exported issue, a file for each tracker, and what they share. Safe from any
 * thread. */
#pragma once

#include "base/json.h"
#include "dumps/date.h"
#include "similar/bug.h"

/*
 * Each fills an empty @bug from @record, with the texts as they are. It sets the key only where
 * the web address will not do.
 */
void dump_read_github(const json_t *record, Bug *bug);
void dump_read_gh(const json_t *record, Bug *bug);
void dump_read_gitlab(const json_t *record, Bug *bug);
void dump_read_jira(const json_t *record, Bug *bug);
void dump_read_jira_csv(const json_t *record, Bug *bug);

/* The member that @path names, as in "fields.status.name"; NULL if it is absent or null. */
const json_t *dump_member(const json_t *record, const char *path);

/* A copy of that member, if it is a number or a string that is not empty; or else NULL. */
char *dump_text(const json_t *record, const char *path);

/* Whether it is the string @word, in any case. */
bool dump_says(const json_t *record, const char *path, const char *word);

/* As dump_text(), if it is a web address; and if it is a whole hash. */
char *dump_url(const json_t *record, const char *path);
char *dump_hash(const json_t *record, const char *path);

/* The length of a list, or a number. */
unsigned dump_count(const json_t *value);

/* The strings in @list, or its objects' @path, apart by @separator; NULL if there are none. */
char *dump_join(const json_t *list, const char *path, const char *separator);

/* Sets the address, which it takes, the project that this names, and the number after @sign. */
void dump_place(Bug *bug, char *url, char sign, const json_t *number);

/*
 * Drops carriage returns, and the HTML comments in which issue templates give the instructions
 * that every report then shares. @text may be NULL.
 */
void dump_tidy(char *text);
