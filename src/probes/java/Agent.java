package culprit.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/**
 * The agent's entry point. Every JVM under "culprit run" loads it, compilers and build tools too,
 * so it only watches the names of classes until one of JUnit's goes by.
 *
 * The manifest puts the jar on the boot class path, where every loader and module finds Hooks.
 */
public final class Agent implements ClassFileTransformer {
    private final Instrumentation instrumentation;
    private volatile Weaver weaver;

    private Agent(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    public static void premain(String options, Instrumentation instrumentation) {
        if (System.getenv("CULPRIT_RECORDING") == null || System.getenv("CULPRIT_ROOT") == null)
            return;

        // A transformer that can retransform runs after those that cannot. So JaCoCo, which knows
        // a class by its checksum, sees the bytes that the compiler wrote.
        instrumentation.addTransformer(new Agent(instrumentation), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
                            ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name == null)
            return null;
        if (weaver == null && isJUnit(name))
            wake();
        return weaver == null ? null : weaver.weave(loader, name, domain, bytes);
    }

    static boolean isJUnit(String className) {
        return className.startsWith("org/junit/") || className.startsWith("junit/");
    }

    private synchronized void wake() {
        if (weaver != null)
            return;
        Output output = new Output(System.getenv("CULPRIT_RECORDING"));
        Sources sources = new Sources(System.getenv("CULPRIT_ROOT"));
        Weaver woken = new Weaver(instrumentation, sources, output);
        Hooks.reportTo(new JUnitEvents(new Recorder(output, woken), output));
        weaver = woken;
    }
}
