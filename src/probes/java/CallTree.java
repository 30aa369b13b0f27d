package culprit.agent;

import java.lang.ref.WeakReference;

/**
 * One test's calling contexts: a node for each distinct stack, however often it occurs. The test's
 * threads share it, and take its lock only to add a node or an exception.
 */
final class CallTree {
    /** A node and its frames take about 200 bytes, so a test keeps nine tenths of the heap. */
    static final long MAX_NODES = Math.min(1 << 20, Runtime.getRuntime().maxMemory() / 2000);

    private static final int KEPT_THROWS = 16;
    private static final int MAX_CAUSES = 64;

    static final class Node {
        private static final Node[] NO_CALLEES = new Node[1];

        final CallTree tree;
        final Node caller;
        final int function;

        /** Nodes are numbered from 0, the root. */
        final int id;

        /** A hash table with open addressing, at most half full. */
        volatile Node[] callees = NO_CALLEES;
        private int calleeCount;

        /** A call here ended without calling anything: this is a unique deepest call stack. */
        boolean isDeepest;

        private Node(CallTree tree, Node caller, int function, int id) {
            this.id = id;
            this.tree = tree;
            this.caller = caller;
            this.function = function;
        }

        /** Null if it is new and the tree is full. */
        Node callee(int wanted) {
            Node[] table = callees;
            Node found = table[slot(table, wanted)];
            return found != null && found.function == wanted ? found : tree.add(this, wanted);
        }

        private static int slot(Node[] table, int function) {
            int mask = table.length - 1;
            int slot = function & mask;
            for (Node at; (at = table[slot]) != null && at.function != function;)
                slot = (slot + 1) & mask;
            return slot;
        }

        private void put(Node callee) {
            Node[] table = callees;
            if (2 * (calleeCount + 1) > table.length) {
                table = new Node[2 * table.length];
                for (Node old : callees)
                    if (old != null)
                        table[slot(table, old.function)] = old;
            }
            table[slot(table, callee.function)] = callee;
            calleeCount++;
            callees = table;
        }
    }

    /** Where an exception first left a function. It is weak, for tests that watch the collector. */
    private static final class Throw extends WeakReference<Throwable> {
        final Node origin;

        /** The function that it has left last. */
        Node reached;

        Throw(Throwable thrown, Node origin, Node reached) {
            super(thrown);
            this.origin = origin;
            this.reached = reached;
        }
    }

    final Node root = new Node(this, null, Function.NONE, 0);

    /** Some stack was too deep, or came when the tree was full, and only its start was kept. */
    volatile boolean isCut;

    private final Throw[] recent = new Throw[KEPT_THROWS];
    private int newest;
    private int size;

    CallTree() {
        // This also loads Throw, which could not be done later in the middle of a stack overflow.
        recent[newest] = new Throw(null, root, root);
    }

    private synchronized Node add(Node caller, int function) {
        Node callee = caller.callees[Node.slot(caller.callees, function)];
        if (callee != null || size >= MAX_NODES)
            return callee;
        callee = new Node(this, caller, function, ++size);
        caller.put(callee);
        return callee;
    }

    void cutAt(Node last) {
        last.isDeepest = true;
        if (!isCut)
            isCut = true;
    }

    /**
     * Notes that an exception leaves a node. Unless it is on its way up from a callee, it arose at
     * the origin: one object may be thrown many times over.
     */
    synchronized void threw(Throwable thrown, Node node, Node origin) {
        Throw known = find(thrown);
        if (known != null && isBelow(known.reached, node)) {
            known.reached = node;
            return;
        }
        Throw fresh = new Throw(thrown, origin, node);
        newest = (newest + 1) % KEPT_THROWS;
        recent[newest] = fresh;
    }

    /** The stack of the failure's innermost cause that passed through the project, or null. */
    Node origin(Throwable failure) {
        Node origin = null;
        for (int i = 0; failure != null && i < MAX_CAUSES; i++, failure = failure.getCause()) {
            Throw known = find(failure);
            if (known != null)
                origin = known.origin;
        }
        return origin;
    }

    /** The stack of the latest exception that passed through the project, or null. */
    synchronized Node latestOrigin() {
        return recent[newest].origin == root ? null : recent[newest].origin;
    }

    private synchronized Throw find(Throwable thrown) {
        for (int age = 0; age < KEPT_THROWS; age++) {
            Throw known = recent[(newest + KEPT_THROWS - age) % KEPT_THROWS];
            if (known != null && known.get() == thrown)
                return known;
        }
        return null;
    }

    private static boolean isBelow(Node node, Node ancestor) {
        for (Node at = node.caller; at != null; at = at.caller)
            if (at == ancestor)
                return true;
        return false;
    }
}
