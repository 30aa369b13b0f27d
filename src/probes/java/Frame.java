package culprit.agent;

/** One thread's call at one node of a tree. It is used again whenever that stack recurs. */
public final class Frame {
    static final int MARKED = -1;

    final Trail trail;
    final Frame caller;
    final int function;
    final int depth;

    /** Given to a call that counts as part of this one. It has no alias itself. */
    final Frame alias;

    CallTree.Node node;

    /** The node's, kept here to save a load. */
    int id;

    /** The id until this frame has marked its node as deepest, and then MARKED. */
    int unmarkedId;

    /** What the trail's top was when the call began, and is again when it ends. */
    int returnTo;

    /** For a constructor, the name of the class that its super() or this() belongs to. */
    String delegate;

    /** The caller is null for the frame that stands for all code outside the project. */
    Frame(Trail trail, Frame caller, int function) {
        this.trail = trail;
        this.caller = caller;
        this.function = function;
        this.depth = caller == null ? 0 : caller.depth + 1;
        this.alias = new Frame(this);
    }

    private Frame(Frame host) {
        this.trail = host.trail;
        this.caller = host;
        this.function = host.function;
        this.depth = host.depth;
        this.alias = null;
    }

    void moveTo(CallTree.Node place) {
        node = alias.node = place;
        id = unmarkedId = alias.id = alias.unmarkedId = alias.returnTo = place.id;
    }

    boolean isAlias() {
        return alias == null;
    }

    /** For a constructor, its class as a stack trace names it; otherwise null. */
    String constructs() {
        return Function.of(function).constructs;
    }
}
