package culprit.agent;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * Looks after tests that may never end. It saves their stacks now and then, in case the JVM is
 * killed, and again as it exits; and it stops a test that has used up CULPRIT_TIMEOUT.
 */
final class Watchdog {
    private static final long BEAT_MILLIS = 100;
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long SAVE_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Saving takes at most one part in this many of the time. */
    private static final int SAVE_SHARE = 20;

    /** That of timeout(1). */
    private static final int TIMED_OUT_STATUS = 124;

    private final Recorder recorder;
    private final Output output;
    private final String timeout = System.getenv("CULPRIT_TIMEOUT");
    private long nextSave = System.nanoTime();

    private Watchdog(Recorder recorder, Output output) {
        this.recorder = recorder;
        this.output = output;
    }

    static void start(Recorder recorder, Output output) {
        // In the JVM's own group, tests that look for leaked threads do not count ours.
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null)
            group = group.getParent();

        Watchdog watchdog = new Watchdog(recorder, output);
        Thread watcher = new Thread(group, watchdog::watch, "culprit");
        watcher.setDaemon(true);
        watcher.setContextClassLoader(null);
        watcher.start();
        Runtime.getRuntime().addShutdownHook(new Thread(group, watchdog::atExit, "culprit exit"));
    }

    private void watch() {
        for (;;) {
            try {
                Thread.sleep(BEAT_MILLIS);
                saveSlowTests();
                if (timeout != null)
                    stopHungTests();
            } catch (InterruptedException | OutOfMemoryError passing) {
                // A test may interrupt every thread, or fill the heap for a while.
            } catch (Throwable fault) {
                output.fault(fault);
                return;
            }
        }
    }

    private void atExit() {
        try {
            recorder.savePending();
            if (!Function.anyIsKnown())
                output.notice("JUnit ran, but loaded no class whose .java file is in the project "
                              + "and is not a test's; run culprit in the project that is tested");
        } catch (Throwable fault) {
            output.fault(fault);
        }
    }

    private void saveSlowTests() throws IOException {
        long start = System.nanoTime();
        if (start - nextSave < 0 || recorder.overdue(SAVE_AFTER_NANOS).isEmpty())
            return;
        recorder.savePending();
        nextSave = start + SAVE_SHARE * (System.nanoTime() - start);
    }

    private void stopHungTests() throws IOException, InterruptedException {
        for (Scope scope : recorder.overdue((long) (Double.parseDouble(timeout) * 1e9))) {
            if (!recorder.timeOut(scope))
                continue;
            output.notice(scope.name + " timed out after " + timeout + " s");
            if (stop(scope))
                continue;
            output.notice(scope.name + " could not be stopped, so its JVM was, and later tests "
                          + "did not run; leave that test out to record them");
            recorder.savePending();
            Runtime.getRuntime().halt(TIMED_OUT_STATUS);
        }
    }

    /** Returns whether JUnit got the scope's thread back. */
    private boolean stop(Scope scope) throws InterruptedException {
        synchronized (recorder) {
            if (recorder.hasEnded(scope))
                return true;
            try {
                Thread.class.getMethod("stop").invoke(scope.thread);
            } catch (ReflectiveOperationException sinceJava20) {
                scope.thread.interrupt();
            }
        }
        long start = System.nanoTime();
        while (!recorder.hasEnded(scope) && System.nanoTime() - start < GRACE_NANOS)
            Thread.sleep(BEAT_MILLIS);
        return recorder.hasEnded(scope);
    }
}
