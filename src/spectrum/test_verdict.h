/* How a test ended. */
#pragma once

/* Of several verdicts for one test, the later in this list holds. */
typedef enum {
    VERDICT_UNKNOWN,
    VERDICT_SKIPPED, /* also an expected failure, which says nothing either way */
    VERDICT_PASSED,
    VERDICT_FAILED,
} Verdict;
