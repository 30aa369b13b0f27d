package culprit.build;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * A step of the build: Pack JAR CLASS-FOLDER ASM-JAR... writes the agent's jar, with ASM moved into
 * the agent's own package, where it cannot be taken for a project's.
 */
final class Pack extends Remapper {
    private static final String ASM = "org/objectweb/asm/";
    private static final String MOVED_ASM = "culprit/agent/asm/";

    private final Map<String, byte[]> classes = new TreeMap<>();

    public static void main(String[] args) throws IOException {
        Pack pack = new Pack();
        pack.addFolder(Paths.get(args[1]));
        for (int i = 2; i < args.length; i++)
            pack.addAsm(args[i]);
        pack.write(Paths.get(args[0]));
    }

    @Override
    public String map(String name) {
        return name.startsWith(ASM) ? MOVED_ASM + name.substring(ASM.length()) : name;
    }

    private void addFolder(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toArray(Path[] ::new))
                add(Files.newInputStream(file));
        }
    }

    private void addAsm(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            for (JarEntry entry : Collections.list(jar.entries()))
                if (entry.getName().startsWith(ASM) && entry.getName().endsWith(".class"))
                    add(jar.getInputStream(entry));
        }
    }

    private void add(InputStream classFile) throws IOException {
        try (InputStream in = classFile) {
            ClassReader reader = new ClassReader(in);
            ClassWriter writer = new ClassWriter(0);
            reader.accept(new ClassRemapper(writer, this), 0);
            classes.put(map(reader.getClassName()) + ".class", writer.toByteArray());
        }
    }

    private void write(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        main.putValue("Premain-Class", "culprit.agent.Agent");
        main.putValue("Can-Retransform-Classes", "true");
        // To join the boot class path from premain() instead would make the JVM print a warning.
        main.putValue("Boot-Class-Path", jar.getFileName().toString());

        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
    }
}
