package culprit.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/**
 * Keeps the scopes that are open, and writes each as it ends. A key is JUnit's own description of
 * the test; an event for a key that is not open is ignored. Thread-safe.
 */
final class Recorder {
    private final Output output;
    private final Weaver weaver;
    private final Map<Object, Scope> open = new LinkedHashMap<>();
    private boolean hasStarted;
    private long lastEvent;

    Recorder(Output output, Weaver weaver) {
        this.output = output;
        this.weaver = weaver;
    }

    /** What this thread calls from now on belongs to the next scope that it begins. */
    synchronized void prepare(boolean isWanted) {
        Trail trail = Trail.current();
        trail.prepared = isWanted && !isInTest(trail) ? new CallTree() : null;
        Trail.scopesChanged(soleScope());
    }

    void begin(Object reporter, Object key, String name, boolean isTest) throws IOException {
        weaver.catchUp(); // it waits for class loaders, so it must not hold our lock
        synchronized (this) {
            Trail trail = Trail.current();
            if (open.containsKey(key) || isInnerRun(reporter))
                return;
            if (!hasStarted) {
                hasStarted = true;
                Watchdog.start(this, output);
            }
            CallTree tree = trail.prepared == null ? new CallTree() : trail.prepared;
            trail.prepared = null;
            trail.own = new Scope(name, isTest, reporter, trail.own, tree);
            open.put(key, trail.own);
            changed();
        }
    }

    synchronized boolean isOpen(Object key) {
        return open.containsKey(key);
    }

    synchronized void fail(Object key, Throwable failure) {
        Scope scope = open.get(key);
        CallTree tree = scope == null ? null : scope.tree;
        if (tree == null)
            return;
        scope.hasFailed = true;
        if (scope.crash == null && isTimeOut(failure)) {
            CallTree.Node hung = abandonThreads(scope);
            scope.crash = hung != null ? hung : tree.latestOrigin(); // JUnit's interruption
        }
        if (scope.crash == null)
            scope.crash = tree.origin(failure);
        if (scope.crash == null && scope.thread == Thread.currentThread())
            scope.crash = Trail.current().position(); // a library's super() threw
    }

    synchronized void skip(Object key) {
        Scope scope = open.get(key);
        if (scope != null)
            scope.isSkipped = true;
    }

    synchronized void end(Object key) throws IOException {
        Scope scope = open.remove(key);
        if (scope == null)
            return;
        Trail trail = Trail.current();
        trail.settle(null);
        trail.prepared = null;
        if (scope.hasTimedOut && scope.thread == Thread.currentThread())
            Thread.interrupted(); // our interruption must not reach the next test
        try {
            close(scope);
        } finally {
            while (trail.own != null && trail.own.tree == null)
                trail.own = trail.own.outer;
            changed();
        }
    }

    /** A test that runs JUnit itself, perhaps on tests meant to fail, is still one test. */
    synchronized boolean isInnerRun(Object reporter) {
        Trail trail = Trail.current();
        return isInTest(trail) && trail.own.reporter != reporter;
    }

    /** The running scopes that have taken longer than the limit. */
    synchronized List<Scope> overdue(long limitNanos) {
        List<Scope> late = new ArrayList<>();
        for (Scope scope : running())
            if (System.nanoTime() - (scope.isTest ? scope.began : lastEvent) > limitNanos)
                late.add(scope);
        return late;
    }

    /** Writes the scope as failed where it stands. Returns false if it has ended meanwhile. */
    synchronized boolean timeOut(Scope scope) throws IOException {
        if (scope.tree == null)
            return false;
        scope.hasFailed = scope.hasTimedOut = true;
        scope.crash = abandonThreads(scope);
        close(scope);
        changed();
        return true;
    }

    synchronized boolean hasEnded(Scope scope) {
        return !open.containsValue(scope);
    }

    /** Puts the running scopes' stacks so far in the pending file, for when the JVM ends. */
    synchronized void savePending() throws IOException {
        output.beginPending();
        for (Scope scope : running())
            output.addPending(scope.name, scope.tree, position(scope));
        output.endPending();
    }

    private void close(Scope scope) throws IOException {
        try {
            if (scope.tree != null && (scope.hasFailed || scope.isTest && !scope.isSkipped))
                output.addTest(scope.name, scope.hasFailed, scope.tree, scope.crash);
        } finally {
            scope.tree = null;
            scope.crash = null;
        }
    }

    private void changed() throws IOException {
        lastEvent = System.nanoTime();
        Trail.scopesChanged(soleScope());
        output.beginPending();
        for (Scope scope : running())
            output.addPending(scope.name, null, null);
        output.endPending();
    }

    /** The tests that are running or, between tests, the innermost container. */
    private List<Scope> running() {
        List<Scope> tests = new ArrayList<>();
        Scope last = null;
        for (Scope scope : open.values()) {
            last = scope;
            if (scope.isTest && scope.tree != null)
                tests.add(scope);
        }
        if (tests.isEmpty() && last != null && last.tree != null)
            tests.add(last);
        return tests;
    }

    private Scope soleScope() {
        List<Scope> scopes = running();
        return scopes.size() == 1 ? scopes.get(0) : null;
    }

    /** Where the scope's own thread is in the project, or else one of its others, or null. */
    private static CallTree.Node position(Scope scope) {
        CallTree.Node found = null;
        for (Trail trail : Trail.in(scope.tree)) {
            CallTree.Node node = trail.position();
            if (node != null && (found == null || trail.own == scope))
                found = node;
        }
        return found;
    }

    /** Stops recording the threads that hang in a scope, and returns where it hangs. */
    private static CallTree.Node abandonThreads(Scope scope) {
        CallTree.Node hung = position(scope);
        for (Trail trail : Trail.in(scope.tree))
            if (trail.birthplace == scope && trail.position() != null)
                trail.isAbandoned = true;
        return hung;
    }

    private static boolean isInTest(Trail trail) {
        return trail.own != null && trail.own.isTest && trail.own.tree != null;
    }

    /** Whether JUnit's own time limit ended the test. Its thread may be running still. */
    private static boolean isTimeOut(Throwable failure) {
        if (failure == null)
            return false;
        Throwable cause = failure.getCause();
        StackTraceElement[] trace = failure.getStackTrace();
        if (failure instanceof TimeoutException)
            return trace.length > 0 && Agent.isJUnit(trace[0].getClassName().replace('.', '/'));
        return failure.getClass().getName().endsWith(".TestTimedOutException") ||
            cause != null && cause.getClass().getName().endsWith("ExecutionTimeoutException");
    }
}
