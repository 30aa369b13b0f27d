package culprit.agent;

/** What woven code calls: the project's methods as they run, and JUnit as tests begin and end. */
public final class Hooks {
    private static volatile JUnitEvents events;

    private Hooks() {
    }

    static void reportTo(JUnitEvents listener) {
        events = listener;
    }

    /** Begins a call. The method keeps the frame in a local variable, for the other hooks. */
    public static Frame enter(int function) {
        return Trail.current().enter(function);
    }

    /** Begins a lambda, which counts as the function that it is written in. */
    public static Frame enterLambda(int function) {
        return Trail.current().enterLambda(function);
    }

    public static void leave(Frame frame) {
        frame.trail.leave(frame);
    }

    public static void leaveLambda(Frame frame) {
        if (!frame.isAlias())
            frame.trail.leave(frame);
    }

    public static void leaveBy(Throwable thrown, Frame frame) {
        try {
            frame.trail.leaveBy(thrown, frame);
        } catch (VirtualMachineError exhausted) {
            // It must not take the place of the program's own exception. A caller's hook unwinds.
        }
    }

    /** A constructor is about to call super() or this(), which belongs to the class named. */
    public static void delegate(Frame frame, String className) {
        frame.trail.delegate(frame, className);
    }

    /** The method is innermost again: it has caught an exception, or super() has returned. */
    public static void resume(Frame frame) {
        frame.trail.resume(frame);
    }

    /** JUnit has called a method that stands for the JUnitEvent with this ordinal. */
    public static void report(int event, Object receiver, Object first, Object second) {
        events.report(event, receiver, first, second);
    }
}
