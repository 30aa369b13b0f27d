package culprit.agent;

/** A call in progress. A trail has one frame for each depth and reuses it, to make no garbage. */
public final class Frame {
    final Trail trail;
    final int depth;

    /** Given to a call that counts as part of this one. It has no alias itself. */
    final Frame alias;

    int function = Function.NONE;
    CallTree.Node node = CallTree.NOWHERE;

    /** While a constructor is in super() or this(): the name of the class that it calls. */
    String delegate;

    Frame(Trail trail, int depth) {
        this(trail, depth, new Frame(trail, depth, null));
    }

    private Frame(Trail trail, int depth, Frame alias) {
        this.trail = trail;
        this.depth = depth;
        this.alias = alias;
    }

    boolean isAlias() {
        return alias == null;
    }
}
