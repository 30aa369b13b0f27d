package culprit.agent;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Turns what JUnit 4 and the JUnit Platform announce into calls of the recorder. It reads their
 * objects by reflection, so the project may bring any version in any class loader. Thread-safe.
 */
final class JUnitEvents {
    private static final String DESCRIPTOR = "org.junit.platform.engine.TestDescriptor";
    private static final String CLASS_SOURCE =
        "org.junit.platform.engine.support.descriptor.ClassSource";

    private final Recorder recorder;
    private final Output output;

    /** While the platform is in anything, it repeats JUnit 4's events, and those are ignored. */
    private final AtomicInteger platformDepth = new AtomicInteger();

    JUnitEvents(Recorder recorder, Output output) {
        this.recorder = recorder;
        this.output = output;
    }

    /** Takes the hooked method's receiver and arguments. It never throws into JUnit. */
    void report(int ordinal, Object receiver, Object first, Object second) {
        try {
            JUnitEvent event = JUnitEvent.ALL[ordinal];
            if (!onPlatform(event, receiver, first, second) && platformDepth.get() == 0)
                onJUnit4(event, receiver, first);
        } catch (Throwable fault) {
            output.fault(fault);
        }
    }

    /** Returns whether the event was the platform's. */
    private boolean onPlatform(JUnitEvent event, Object listener, Object test, Object result)
        throws IOException, ReflectiveOperationException {
        switch (event) {
        case PREPARING:
        case EXECUTION_SKIPPED:
            recorder.prepare(event == JUnitEvent.PREPARING);
            return true;
        case EXECUTION_STARTED:
            platformDepth.incrementAndGet();
            recorder.begin(listener, test, platformName(test), (Boolean) describe(test, "isTest"));
            return true;
        case EXECUTION_FINISHED:
            platformDepth.decrementAndGet();
            finish(test, result);
            return true;
        default:
            return false;
        }
    }

    private void finish(Object test, Object result)
        throws IOException, ReflectiveOperationException {
        String status = get(result, "getStatus").toString();
        if (status.equals("FAILED"))
            recorder.fail(test, (Throwable) orNull(get(result, "getThrowable")));
        else if (status.equals("ABORTED"))
            recorder.skip(test);
        recorder.end(test);
    }

    private void onJUnit4(JUnitEvent event, Object receiver, Object argument)
        throws IOException, ReflectiveOperationException {
        boolean isRunner = event == JUnitEvent.CLASS_STARTED || event == JUnitEvent.CLASS_FINISHED;
        Object notifier = isRunner ? argument : receiver;
        if (recorder.isInnerRun(notifier))
            return;

        Object test = isRunner ? call(receiver, "org.junit.runner.Runner", "getDescription")
                               : descriptionIn(event, argument);
        switch (event) {
        case CLASS_STARTED:
        case TEST_STARTED:
            recorder.begin(notifier, test, junit4Name(test), !isRunner);
            break;
        case TEST_FAILED:
            fail(notifier, test, (Throwable) get(argument, "getException"));
            break;
        case ASSUMPTION_FAILED:
        case TEST_IGNORED:
            recorder.skip(test);
            break;
        default:
            recorder.end(test);
        }
    }

    /** A project's own runner may report a failure of something that it never started. */
    private void fail(Object notifier, Object test, Throwable failure)
        throws IOException, ReflectiveOperationException {
        boolean wasOpen = recorder.isOpen(test);
        if (!wasOpen)
            recorder.begin(notifier, test, junit4Name(test), true);
        recorder.fail(test, failure);
        if (!wasOpen)
            recorder.end(test);
    }

    private static Object descriptionIn(JUnitEvent event, Object argument)
        throws ReflectiveOperationException {
        boolean isFailure =
            event == JUnitEvent.TEST_FAILED || event == JUnitEvent.ASSUMPTION_FAILED;
        return isFailure ? get(argument, "getDescription") : argument;
    }

    private static String junit4Name(Object description) throws ReflectiveOperationException {
        Object method = get(description, "getMethodName");
        return get(description, "getClassName") + (method == null ? "" : "." + method);
    }

    /** The name in JUnit's XML reports, which numbers parameterized and dynamic tests. */
    private static String platformName(Object test) throws ReflectiveOperationException {
        String name = describe(test, "getLegacyReportingName").toString().replace("()", "");
        for (Object at = test; at != null; at = orNull(describe(at, "getParent"))) {
            Object source = orNull(describe(at, "getSource"));
            if (source == null || !source.getClass().getName().equals(CLASS_SOURCE))
                continue;
            String className = (String) get(source, "getClassName");
            return className.equals(name) ? name : className + "." + name;
        }
        return name;
    }

    private static Object describe(Object test, String method) throws ReflectiveOperationException {
        return call(test, DESCRIPTOR, method);
    }

    /** Calls through a public type, since the object's own class may be closed to us. */
    private static Object call(Object object, String type, String method)
        throws ReflectiveOperationException {
        ClassLoader loader = object.getClass().getClassLoader();
        return Class.forName(type, false, loader).getMethod(method).invoke(object);
    }

    private static Object get(Object object, String method) throws ReflectiveOperationException {
        return object.getClass().getMethod(method).invoke(object);
    }

    private static Object orNull(Object optional) {
        return ((Optional<?>) optional).orElse(null);
    }
}
