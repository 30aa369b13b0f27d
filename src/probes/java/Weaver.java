package culprit.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Chooses the classes that get hooks: the product's, and a few of JUnit's. Only the code of their
 * methods changes, so reflection and serialization see the same class. Thread-safe.
 */
final class Weaver {
    /** Where a class file has its minor and major versions. */
    private static final int VERSION_OFFSET = 4;

    private final Instrumentation instrumentation;
    private final Sources sources;
    private final Output output;

    /** The classes that were loaded before JUnit was, until catchUp() has seen to them. */
    private final AtomicReference<Class<?>[]> earlier;

    Weaver(Instrumentation instrumentation, Sources sources, Output output) {
        this.instrumentation = instrumentation;
        this.sources = sources;
        this.output = output;
        this.earlier = new AtomicReference<>(instrumentation.getAllLoadedClasses());
    }

    /** Returns the class with its hooks, or null to leave it as it is. */
    byte[] weave(ClassLoader loader, String name, ProtectionDomain domain, byte[] bytes) {
        try {
            if (Agent.isJUnit(name))
                return JUnitEvent.anyIsIn(name) && seesHooks(loader) ? weaveJUnit(bytes) : null;
            String path = sourceOf(name, location(domain), bytes);
            return path != null && seesHooks(loader) ? weaveProduct(path, bytes) : null;
        } catch (RuntimeException | LinkageError fault) {
            noticeLoss(name, fault);
            return null;
        }
    }

    /** Weaves the product's classes that a launcher of its own loaded before JUnit. */
    void catchUp() {
        Class<?>[] classes = earlier.getAndSet(null);
        if (classes == null)
            return;
        for (Class<?> type : classes) {
            if (type.getClassLoader() == null || !instrumentation.isModifiableClass(type))
                continue;
            String name = type.getName().replace('.', '/');
            try {
                if (usualSource(name, location(type.getProtectionDomain())) != null)
                    instrumentation.retransformClasses(type);
            } catch (UnmodifiableClassException | RuntimeException | LinkageError fault) {
                noticeLoss(name, fault);
            }
        }
    }

    private void noticeLoss(String name, Throwable fault) {
        output.notice("the class " + name + " is not recorded: " + fault);
    }

    private String usualSource(String name, String loadedFrom) {
        return sources.productFile(Sources.packageOf(name), Sources.usualFile(name), loadedFrom);
    }

    private String sourceOf(String name, String loadedFrom, byte[] bytes) {
        ClassNode outline;
        try {
            outline = read(bytes, ClassReader.SKIP_CODE);
        } catch (IllegalArgumentException unknownConstant) {
            if (usualSource(name, loadedFrom) != null)
                output.notice("the project's class files hold what culprit's ASM cannot read; "
                              + "compile them with an older --release, or build culprit again "
                              + "with: ./configure --with-asm=FOLDER-OF-A-NEWER-ASM");
            return null;
        }
        if (isGenerated(outline))
            return null;
        if (outline.sourceFile == null)
            return usualSource(name, loadedFrom);
        return sources.productFile(Sources.packageOf(name), outline.sourceFile, loadedFrom);
    }

    /** Mocks and proxies are named like nested classes, but do not declare that they are. */
    private static boolean isGenerated(ClassNode type) {
        if ((type.access & Opcodes.ACC_SYNTHETIC) != 0)
            return true;
        for (InnerClassNode inner : type.innerClasses)
            if (inner.name.equals(type.name))
                return false;
        return type.name.contains("$") && !type.name.concat(".java").endsWith("" + type.sourceFile);
    }

    private boolean seesHooks(ClassLoader loader) {
        try {
            if (Class.forName(Hooks.class.getName(), false, loader) == Hooks.class)
                return true;
        } catch (ClassNotFoundException hidden) {
            // The notice below says so.
        }
        output.notice("the classes of " + loader.getClass().getName() + " are not recorded; let it "
                      + "load culprit.agent.* from the boot class path (in OSGi, with "
                      + "-Dorg.osgi.framework.bootdelegation=culprit.agent)");
        return false;
    }

    private static byte[] weaveJUnit(byte[] bytes) {
        ClassNode type = read(bytes, ClassReader.EXPAND_FRAMES);
        for (JUnitEvent event : JUnitEvent.ALL)
            for (MethodNode method : type.methods)
                if (event.className.equals(type.name) && event.method.equals(method.name) &&
                    (method.access & Opcodes.ACC_SYNTHETIC) == 0)
                    MethodHooks.report(method, event);
        return write(type);
    }

    private byte[] weaveProduct(String path, byte[] bytes) {
        Set<String> tooLarge = new HashSet<>();
        for (;;) {
            ClassNode type = read(bytes, ClassReader.EXPAND_FRAMES);
            FunctionNames names = new FunctionNames(type, path);
            for (MethodNode method : type.methods)
                if (names.isRecorded(method) && !tooLarge.contains(method.name + method.desc))
                    MethodHooks.trace(type, method, names.number(method), names.isLambda(method));
            try {
                return write(type);
            } catch (MethodTooLargeException full) {
                if (!tooLarge.add(full.getMethodName() + full.getDescriptor()))
                    throw full;
                output.notice(path + ": " + full.getMethodName() + " is too large to be recorded");
            }
        }
    }

    /**
     * ASM refuses any version newer than itself, though the format seldom changes and it copies the
     * attributes that it does not know. So it reads a copy that claims to be old.
     */
    private static ClassNode read(byte[] bytes, int flags) {
        ByteBuffer copy = ByteBuffer.wrap(bytes.clone());
        int version = copy.getInt(VERSION_OFFSET);
        copy.putInt(VERSION_OFFSET, Opcodes.V1_8);
        ClassNode type = new ClassNode();
        new ClassReader(copy.array()).accept(type, flags);
        type.version = version;
        return type;
    }

    /** ASM is not asked to compute stack map frames, for which it would load classes. */
    private static byte[] write(ClassNode type) {
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** The folder or jar that a class came from, or "". */
    private static String location(ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL url = source == null ? null : source.getLocation();
        if (url == null)
            return "";
        try {
            return new File(url.toURI()).getCanonicalPath();
        } catch (URISyntaxException | IllegalArgumentException | IOException notPlain) {
            return url.getPath();
        }
    }
}
