package culprit.agent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * One thread's stack of project functions. Only that thread changes it; others may glance at it.
 *
 * A call that was made before in the same context costs one look in a cache, and stores only ints.
 * Hooks set the top from their own frame and never count, so a hook that a stack overflow has
 * skipped is made good by the next one.
 */
final class Trail {
    /** Deeper calls count as part of this one. Runaway recursion would else write gigabytes. */
    static final int MAX_DEPTH = 512;

    /** A power of two. */
    private static final int CACHE_SLOTS = 4096;

    /** The golden section of the slots, which keeps the functions far apart. */
    private static final int SPREAD = 2531;

    private static final Set<Trail> all = Collections.newSetFromMap(new WeakHashMap<>());

    private static final ThreadLocal<Trail> local = new InheritableThreadLocal<Trail>() {
        @Override
        protected Trail initialValue() {
            return new Trail(null);
        }

        @Override
        protected Trail childValue(Trail parent) {
            return new Trail(parent == null ? null : parent.scope());
        }
    };

    /** The trail of the thread that changed scope last. It needs no ThreadLocal and no epoch. */
    private static Trail favourite = new Trail(null);

    /** Counts the changes of scope, so that one comparison tells a trail that it is up to date. */
    private static volatile int epoch;

    /** The scope of threads that have no other, or null. */
    private static volatile Scope fallback;

    /** The scope that started this thread, or null. */
    final Scope birthplace;

    /** The innermost scope that this thread began, or null. */
    Scope own;

    /** The calls that are building the instance for this thread's next test, or null. */
    CallTree prepared;

    /** JUnit has given up waiting for this thread, and what it does is no later test's doing. */
    volatile boolean isAbandoned;

    private Thread thread;
    private int seenEpoch = -1;
    private CallTree tree;

    /** This thread's frames in the tree, by id. */
    private Frame[] frames = { new Frame(this, null, Function.NONE) };

    /** Recent frames, by slot(). */
    private Frame[] cache;

    /** The innermost frame's id, or its complement while that frame is in super() or this(). */
    private int top;

    /** The id of the frame that began last. One that ends while it is the latest called nothing. */
    private int latest;

    private Trail(Scope birthplace) {
        this.birthplace = birthplace;
    }

    /** This thread's trail, in the tree of the present scope. */
    static Trail current() {
        Trail trail = favourite;
        return trail.thread == Thread.currentThread() ? trail : lookUp();
    }

    private static Trail lookUp() {
        Trail trail = local.get();
        if (trail.thread == null) {
            synchronized (all) {
                all.add(trail);
            }
            trail.thread = Thread.currentThread();
        }
        if (trail.seenEpoch != epoch)
            trail.rebind();
        return trail;
    }

    /** Has every thread look again at which scope it is in. Called under the recorder's lock. */
    static void scopesChanged(Scope newFallback) {
        Trail trail = current();
        fallback = newFallback;
        epoch++;
        trail.rebind();
        favourite = trail;
    }

    /** The trails whose latest calls went to the tree. */
    static List<Trail> in(CallTree tree) {
        List<Trail> found = new ArrayList<>();
        synchronized (all) {
            for (Trail trail : all)
                if (trail.tree == tree)
                    found.add(trail);
        }
        return found;
    }

    Frame enter(int function) {
        Frame frame = cache[slot(top, function)];
        if (frame == null || frame.returnTo != top || frame.function != function)
            return enterSlowly(function);
        top = latest = frame.id;
        return frame;
    }

    Frame enterLambda(int function) {
        Frame innermost = innermost();
        return innermost.function == function ? innermost.alias : enter(function);
    }

    void leave(Frame frame) {
        if (latest == frame.unmarkedId) {
            frame.node.isDeepest = true;
            frame.unmarkedId = Frame.MARKED;
        }
        top = frame.returnTo;
    }

    void leaveBy(Throwable thrown, Frame frame) {
        if (frame.isAlias())
            return;
        try {
            tree.threw(thrown, frame.node, innermost().node);
        } catch (VirtualMachineError exhausted) {
            // Only the crash stack is the poorer for it.
        }
        resume(frame);
        leave(frame);

        // No handler may cover a call of super(), so its exception ends the caller from here.
        for (Frame left = frame; top < 0 && isDelegatedTo(left.function); left = left.caller)
            leave(left.caller);
    }

    void delegate(Frame frame, String className) {
        if (frame.isAlias() || frames[frame.id] != frame)
            return;
        if (frame.delegate == null)
            frame.delegate = className;
        top = ~frame.id;
    }

    void resume(Frame frame) {
        if (top != frame.id && top != ~frame.id)
            leave(innermost());
        top = frame.id;
    }

    /** The stack at this moment, or null if the thread is outside the project. */
    CallTree.Node position() {
        Frame[] seen = frames;
        int id = idOf(top);
        return id > 0 && id < seen.length && seen[id] != null ? seen[id].node : null;
    }

    /**
     * Ends the constructors that an exception from a library's super() has ended unseen, by asking
     * the JVM. If a constructor is just being entered, its class is given.
     */
    void settle(String entering) {
        if (top >= 0)
            return;
        StackTraceElement[] trace = new Throwable().getStackTrace();
        while (top < 0) {
            String className = innermost().constructs();
            int missing = className.equals(entering) ? 1 : 0;
            for (Frame frame = innermost(); frame.caller != null; frame = frame.caller)
                if (className.equals(frame.constructs()))
                    missing++;
            for (StackTraceElement call : trace)
                if (call.getMethodName().equals("<init>") && call.getClassName().equals(className))
                    missing--;
            if (missing <= 0)
                return;
            leave(innermost());
        }
    }

    private Frame enterSlowly(int function) {
        if (top < 0 && !isDelegatedTo(function))
            settle(Function.of(function).constructs);

        Frame caller = innermost();
        Frame frame = calleeOf(caller, function);
        if (frame == null) {
            tree.cutAt(caller.node);
            return caller.alias;
        }
        if (top >= 0 || isDelegatedTo(function)) // any other call must be settled each time
            cache[slot(top, function)] = frame;
        frame.returnTo = top;
        top = latest = frame.id;
        return frame;
    }

    /** Null if there is no room for it. */
    private Frame calleeOf(Frame caller, int function) {
        try {
            CallTree.Node node = caller.depth < MAX_DEPTH ? caller.node.callee(function) : null;
            if (node == null)
                return null;
            if (node.id >= frames.length)
                frames = Arrays.copyOf(frames, 2 * node.id);
            if (frames[node.id] == null) {
                Frame frame = new Frame(this, caller, function);
                frame.moveTo(node);
                frames[node.id] = frame;
            }
            return frames[node.id];
        } catch (OutOfMemoryError full) {
            return null;
        }
    }

    /** Whether the function is the super() or this() that the innermost frame is calling. */
    private boolean isDelegatedTo(int function) {
        String constructs = Function.of(function).constructs;
        return constructs != null && constructs.equals(innermost().delegate);
    }

    private Frame innermost() {
        return frames[idOf(top)];
    }

    private static int idOf(int top) {
        return top < 0 ? ~top : top;
    }

    /** The JIT folds the product. An id and its complement never share a slot. */
    private int slot(int top, int function) {
        return (top + function * SPREAD) & (cache.length - 1);
    }

    private Scope scope() {
        if (own != null && own.tree != null)
            return own;
        if (isAbandoned)
            return null;
        boolean isInherited = birthplace != null && birthplace.isTest && birthplace.tree != null;
        return isInherited ? birthplace : fallback;
    }

    /** Moves to the present scope's tree, with the calls that a long-lived thread is still in. */
    private void rebind() {
        int now = epoch;
        Scope scope = scope();
        CallTree wanted = prepared != null || scope == null ? prepared : scope.tree;
        if (wanted == null || wanted != tree)
            moveTo(wanted == null ? new CallTree() : wanted); // a tree of its own is never written
        seenEpoch = now;
    }

    /** All that can run out of memory or stack is done before anything changes. */
    private void moveTo(CallTree wanted) {
        Frame innermost = innermost();
        Frame[] live = new Frame[innermost.depth + 1];
        for (Frame frame = innermost; frame != null; frame = frame.caller)
            live[frame.depth] = frame;
        CallTree.Node[] nodes = nodesFor(live, wanted);
        Frame[] byId =
            new Frame[nodes[innermost.depth].id + 1]; // a callee is newer than its caller
        Frame[] emptyCache = new Frame[CACHE_SLOTS];

        boolean isLeaf = latest == innermost.id;
        for (Frame frame : live) {
            frame.moveTo(nodes[frame.depth]);
            if (byId[frame.id] == null)
                byId[frame.id] = frame;
            if (frame.caller != null)
                frame.returnTo = frame.returnTo < 0 ? ~frame.caller.id : frame.caller.id;
        }
        frames = byId;
        cache = emptyCache;
        tree = wanted;
        top = top < 0 ? ~innermost.id : innermost.id;
        latest = isLeaf ? innermost.id : 0;
    }

    /** In a full tree, a call shares its caller's node. */
    private static CallTree.Node[] nodesFor(Frame[] stack, CallTree tree) {
        CallTree.Node[] nodes = new CallTree.Node[stack.length];
        nodes[0] = tree.root;
        for (int depth = 1; depth < stack.length; depth++) {
            CallTree.Node node = nodes[depth - 1].callee(stack[depth].function);
            nodes[depth] = node == null ? nodes[depth - 1] : node;
        }
        return nodes;
    }
}
