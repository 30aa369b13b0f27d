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
 * Hooks set the depth from their own frame and never count down, so a hook that a stack overflow
 * has skipped is made good by the next one.
 */
final class Trail {
    /** Deeper calls count as part of this one. Runaway recursion would else write gigabytes. */
    static final int MAX_DEPTH = 512;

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

    /** The trail of the thread that began the latest test, which saves it the ThreadLocal. */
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
    private Frame[] frames = { new Frame(this, 0) };
    private int depth;
    private int seenEpoch = -1;

    /** The innermost function has called nothing so far. */
    private boolean isLeaf;

    private Trail(Scope birthplace) {
        this.birthplace = birthplace;
    }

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
        return trail;
    }

    /** Has every thread look again at which scope it is in. Called under the recorder's lock. */
    static void scopesChanged(Scope newFallback) {
        favourite = current();
        fallback = newFallback;
        epoch++;
    }

    /** The trails whose latest calls went to the tree. */
    static List<Trail> in(CallTree tree) {
        List<Trail> found = new ArrayList<>();
        synchronized (all) {
            for (Trail trail : all)
                if (trail.frames[0].node == tree.root)
                    found.add(trail);
        }
        return found;
    }

    Frame enter(int function) {
        if (seenEpoch != epoch)
            rebind();
        if (frames[depth].delegate != null)
            settleBefore(function);

        int at = depth;
        Frame caller = frames[at];
        if (at + 1 == frames.length && !grow())
            return cut(caller);

        Frame frame = frames[at + 1];
        CallTree.Node node = caller.node.callee(function);
        if (frame.node != node) // to store a reference costs far more than to compare it
            frame.node = node;
        if (frame.delegate != null)
            frame.delegate = null;
        frame.function = function;
        depth = at + 1;
        isLeaf = true;
        return frame;
    }

    Frame enterLambda(int function) {
        Frame top = frames[depth];
        return top.function == function ? top.alias : enter(function);
    }

    void leave(Frame frame) {
        if (frame.isAlias())
            return;
        if (isLeaf && !frame.node.isDeepest)
            frame.node.isDeepest = true;
        isLeaf = false;
        depth = frame.depth - 1;
    }

    void leaveBy(Throwable thrown, Frame frame) {
        if (frame.isAlias())
            return;
        CallTree.Node origin = frames[Math.max(depth, frame.depth)].node;
        CallTree.Node left = frame.node;
        try {
            if (left.tree != null)
                left.tree.threw(thrown, left, origin.tree == null ? left : origin);
        } catch (VirtualMachineError exhausted) {
            // Only the crash stack is the poorer for it.
        }
        resume(frame);
        leave(frame);

        // No handler may cover a call of super(), so its exception ends the caller from here.
        while (frames[depth].delegate != null && constructs(frames[depth + 1].function, depth))
            unwindTo(depth - 1);
    }

    void resume(Frame frame) {
        unwindTo(frame.depth);
        frame.delegate = null;
    }

    /** The stack at this moment, or null if the thread is outside the project. */
    CallTree.Node position() {
        Frame[] seen = frames;
        for (int at = Math.min(depth, seen.length - 1); at > 0; at--)
            if (seen[at] != null && seen[at].node != CallTree.NOWHERE)
                return seen[at].node;
        return null;
    }

    /** Ends the constructors that an exception from a library's super() has ended unseen. */
    void settle(String entering) {
        if (frames[depth].delegate == null)
            return;
        StackTraceElement[] trace = new Throwable().getStackTrace();
        while (frames[depth].delegate != null) {
            String className = Function.of(frames[depth].function).constructs;
            int missing = className.equals(entering) ? 1 : 0;
            for (int at = 1; at <= depth; at++)
                if (className.equals(Function.of(frames[at].function).constructs))
                    missing++;
            for (StackTraceElement call : trace)
                if (call.getMethodName().equals("<init>") && call.getClassName().equals(className))
                    missing--;
            if (missing <= 0)
                return;
            unwindTo(depth - 1);
        }
    }

    private void settleBefore(int function) {
        if (!constructs(function, depth))
            settle(Function.of(function).constructs);
    }

    /** Whether the function is the super() or this() that the frame at a depth is calling. */
    private boolean constructs(int function, int callerDepth) {
        return frames[callerDepth].delegate.equals(Function.of(function).constructs);
    }

    private void unwindTo(int wanted) {
        while (depth > wanted)
            leave(frames[depth]);
    }

    private boolean grow() {
        if (frames.length > MAX_DEPTH)
            return false;
        try {
            Frame[] grown = Arrays.copyOf(frames, Math.min(2 * frames.length, MAX_DEPTH + 1));
            for (int at = frames.length; at < grown.length; at++)
                grown[at] = new Frame(this, at);
            frames = grown;
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        }
    }

    private static Frame cut(Frame last) {
        if (last.node.tree != null)
            last.node.tree.cutAt(last.node);
        return last.alias;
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
        CallTree tree = prepared != null || scope == null ? prepared : scope.tree;
        CallTree.Node root = tree == null ? CallTree.NOWHERE : tree.root;
        if (frames[0].node != root) {
            CallTree.Node node = root;
            for (int at = 1; at < frames.length; at++) {
                node = at <= depth ? node.callee(frames[at].function) : CallTree.NOWHERE;
                frames[at].node = node;
            }
            frames[0].node = root;
        }
        seenEpoch = now;
    }
}
