/* How a test ended. */
#pragma once

/* Of several outcomes for one test, the later in this list holds. */
typedef enum {
    TEST_UNKNOWN,
    TEST_SKIPPED, /* also an expected failure, which says nothing either way */
    TEST_PASSED,
    TEST_FAILED,
} TestOutcome;
