package culprit.agent;

/** The methods of JUnit's that are hooked. Every runner and build tool goes through them. */
enum JUnitEvent {
    CLASS_STARTED(Classes.RUNNER, "run", false),
    CLASS_FINISHED(Classes.RUNNER, "run", true),
    // On return, because a run that has been told to stop throws here and starts no test.
    TEST_STARTED(Classes.NOTIFIER, "fireTestStarted", true),
    TEST_FAILED(Classes.NOTIFIER, "fireTestFailure", false),
    ASSUMPTION_FAILED(Classes.NOTIFIER, "fireTestAssumptionFailed", false),
    TEST_IGNORED(Classes.NOTIFIER, "fireTestIgnored", false),
    TEST_FINISHED(Classes.NOTIFIER, "fireTestFinished", false),

    // Jupiter builds a test's instance before it announces the test.
    PREPARING(Classes.JUPITER_TEST, "prepare", false),
    EXECUTION_SKIPPED(Classes.LAUNCHER, "executionSkipped", false),
    EXECUTION_STARTED(Classes.LAUNCHER, "executionStarted", true),
    EXECUTION_FINISHED(Classes.LAUNCHER, "executionFinished", false);

    private static final class Classes {
        static final String RUNNER = "org/junit/runners/ParentRunner";
        static final String NOTIFIER = "org/junit/runner/notification/RunNotifier";
        static final String LAUNCHER = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
        static final String JUPITER_TEST =
            "org/junit/jupiter/engine/descriptor/TestMethodTestDescriptor";
    }

    static final JUnitEvent[] ALL = values();

    final String className;
    final String method;
    final boolean isOnReturn;

    JUnitEvent(String className, String method, boolean isOnReturn) {
        this.className = className;
        this.method = method;
        this.isOnReturn = isOnReturn;
    }

    static boolean anyIsIn(String className) {
        for (JUnitEvent event : ALL)
            if (event.className.equals(className))
                return true;
        return false;
    }
}
