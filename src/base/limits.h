/* Every limit on what culprit reads and keeps. doc/limits.md says what happens past each. */
#pragma once

#include <stddef.h>

#define MEGABYTES(count) ((size_t)(count) << 20)

/* A file that is read whole: a list of fixes, a source file. */
#define LIMIT_WHOLE_FILE_BYTES MEGABYTES(256)

/* The settings, or a theme. */
#define LIMIT_SETTINGS_BYTES ((size_t)64 << 10)

/* One line of a stacks file. */
#define LIMIT_STACK_BYTES MEGABYTES(16)

/* The tests of one spectrum, and its different stacks with all their beginnings. */
#define LIMIT_TESTS 1000000u
#define LIMIT_STACKS 10000000u

/* A table of ranks. */
#define LIMIT_RANKS_BUGS 100000u
#define LIMIT_RANKS_COLUMNS 100u
#define LIMIT_RANKS_LINE_BYTES ((size_t)65536)

/* How deep the processes of a recorded command lie within one another. */
#define LIMIT_PROCESS_DEPTH 500u

/* What is read of a command's output for its failures, and what is kept of each failure. */
#define LIMIT_RUN_OUTPUT_BYTES MEGABYTES(128)
#define LIMIT_TEST_OUTPUT_BYTES ((size_t)256 << 10)
#define LIMIT_TEST_MESSAGE_BYTES ((size_t)500)

/* The failures of one run whose outputs a session keeps, and whose outputs are ranked as logs. */
#define LIMIT_KEPT_OUTPUTS 100u
#define LIMIT_RANKED_OUTPUTS 20u

/* One line of a log. */
#define LIMIT_LOG_LINE_BYTES ((size_t)65536)

/* The lines of all the logs in one ranking. */
#define LIMIT_LOG_LINES 500000000u

/* The files in a folder or an archive of logs, and how deep archives may lie in archives. */
#define LIMIT_BUNDLE_FILES 2000u
#define LIMIT_ARCHIVE_DEPTH 3u

/* What a compressed file may expand to: so many times its size, or else so many bytes. */
#define LIMIT_EXPANSION_RATIO 500u
#define LIMIT_EXPANSION_FLOOR MEGABYTES(512)

/* How deep the elements of XML may lie. Jansson has the same limit for JSON. */
#define LIMIT_NESTING 2048

/* One tag or comment of XML, which Expat holds whole. */
#define LIMIT_XML_TAG_BYTES MEGABYTES(16)

/* The templates of all the logs in one ranking. */
#define LIMIT_TEMPLATES 200000u

/* One piece of evidence that a session keeps a copy of, after compression. */
#define LIMIT_KEPT_BYTES MEGABYTES(64)

/* The recordings that a session keeps for being recent: so many, with so many bytes of copies. */
#define LIMIT_RECORDINGS 50u
#define LIMIT_RECORDINGS_BYTES MEGABYTES(256)

/* The green runs that a red one is compared with. */
#define LIMIT_BASELINES 3u

/* One issue in a dump, one query of an evaluation, or one row of a table. */
#define LIMIT_RECORD_BYTES MEGABYTES(16)

/* The columns of a table, and the lines of a title above its header. */
#define LIMIT_TABLE_COLUMNS 50000u
#define LIMIT_TABLE_TITLE_LINES 20u

/* The values in an issue, a list of fixes or a server's reply. */
#define LIMIT_JSON_VALUES ((size_t)4000000)

/* The fixes in one list, and the hashes that are looked up for one commit's message. */
#define LIMIT_LISTED_FIXES 500000u
#define LIMIT_DECLARED_ORIGINS 1000u

/* One manifest, and the manifests of one project. */
#define LIMIT_MANIFEST_BYTES MEGABYTES(1)
#define LIMIT_MANIFESTS 300u

/* One reply of GitHub, and of a language model. */
#define LIMIT_GITHUB_REPLY_BYTES MEGABYTES(32)
#define LIMIT_MODEL_REPLY_BYTES MEGABYTES(1)

/* The part of a report, or of a bug's text, that is searched. */
#define LIMIT_BUG_TEXT_BYTES ((size_t)256 << 10)
