package culprit.agent;

/**
 * A running test, or a container of tests such as a class. A container owns the calls made outside
 * its tests, and is recorded only if it fails. The recorder's lock guards what changes.
 */
final class Scope {
    final String name;
    final boolean isTest;

    /** The object of JUnit's that announced it. A run inside a test has another. */
    final Object reporter;

    final Thread thread = Thread.currentThread();
    final long began = System.nanoTime();

    /** The scope that its thread was in before, or null. */
    final Scope outer;

    /** Null once it has been written, since threads that it started may keep the scope for long. */
    volatile CallTree tree;

    boolean hasFailed;
    boolean isSkipped;
    boolean hasTimedOut;
    CallTree.Node crash;

    Scope(String name, boolean isTest, Object reporter, Scope outer, CallTree tree) {
        this.name = name;
        this.isTest = isTest;
        this.reporter = reporter;
        this.outer = outer;
        this.tree = tree;
    }
}
