package culprit.agent;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the project's source file for a class, and tells the product from its tests. */
final class Sources {
    private static final Pattern PACKAGE =
        Pattern.compile("(?m)(?:^|\\*/|\\xBF)[ \\t]*package\\s+([^\\s;]+)\\s*;");
    private static final Pattern JUNIT_USE = Pattern.compile(
        "(?:@|\\b(?:import|static|extends)\\s+)(?:org\\.junit|junit\\.framework)\\.");
    private static final Pattern SUBCLASS =
        Pattern.compile("\\bclass\\s+(\\w+)(?:\\s*<[^{;]*?>)?\\s+extends\\s+(\\w+)");
    private static final Pattern MAIN_FOLDER = Pattern.compile("(?:^|/)src/main/");
    private static final Pattern TEST_FOLDER = Pattern.compile(
        "(?:^|/)(?:tests?|javatests|src/(?:it|test[A-Z-][^/]*|[^/]+(?:Test|-test)s?))/");

    /** A .java file, which is read only if a class might come from it. */
    private final class Source {
        final String path;
        String packageName;
        boolean isTest;

        Source(String path) {
            this.path = path;
        }

        boolean isIn(String wanted) {
            if (packageName == null)
                read();
            return packageName.equals(wanted);
        }

        private void read() {
            String text = textOf(new File(root, path));
            Matcher declared = PACKAGE.matcher(text);
            packageName = declared.find() ? asUtf8(declared.group(1)).replace('.', '/') : "";
            isTest = !MAIN_FOLDER.matcher(path).find() &&
                     (TEST_FOLDER.matcher(path).find() || JUNIT_USE.matcher(text).find() ||
                      extendsTest(text));
        }

        /** A class that inherits all its tests need not mention JUnit. */
        private boolean extendsTest(String text) {
            Matcher heading = SUBCLASS.matcher(text);
            while (heading.find()) {
                if (!("/" + path).endsWith("/" + heading.group(1) + ".java"))
                    continue;
                for (Source base : named(heading.group(2) + ".java"))
                    if (base.isIn(packageName) && base.isTest)
                        return true;
            }
            return false;
        }
    }

    private final File root;
    private Map<String, List<Source>> byName;

    Sources(String root) {
        this.root = new File(root);
    }

    /**
     * The path from the root of the product's file with this package and name, or null. Where
     * modules have one each, it is the one nearest to the folder or jar that the class came from.
     */
    synchronized String productFile(String packageName, String fileName, String loadedFrom) {
        if (byName == null) {
            byName = new HashMap<>();
            index(root, "");
        }

        Source best = null;
        for (Source source : named(fileName))
            if (source.isIn(packageName) &&
                (best == null || nearness(source, loadedFrom) > nearness(best, loadedFrom)))
                best = source;
        return best == null || best.isTest ? null : best.path;
    }

    /** The name of the file that a class is most likely written in. */
    static String usualFile(String className) {
        String simple = className.substring(className.lastIndexOf('/') + 1);
        int nested = simple.indexOf('$', 1);
        return (nested < 0 ? simple : simple.substring(0, nested)) + ".java";
    }

    static String packageOf(String className) {
        return className.substring(0, Math.max(0, className.lastIndexOf('/')));
    }

    private List<Source> named(String fileName) {
        return byName.getOrDefault(fileName, Collections.emptyList());
    }

    private void index(File folder, String prefix) {
        String[] names = folder.list();
        if (names == null)
            return;
        Arrays.sort(names);
        for (String name : names) {
            File file = new File(folder, name);
            if (name.endsWith(".java"))
                add(name, prefix + name);
            else if (!name.endsWith(".class") && file.isDirectory() && !isPassedOver(file))
                index(file, prefix + name + "/");
        }
    }

    private void add(String name, String path) {
        if (!byName.containsKey(name))
            byName.put(name, new ArrayList<>());
        byName.get(name).add(new Source(path));
    }

    /** What Maven and Gradle generate or copy is nothing that a user could fix. */
    private static boolean isPassedOver(File folder) {
        String name = folder.getName();
        if (name.equals("target"))
            return isBeside(folder, "pom.xml");
        if (name.equals("build"))
            return isBeside(folder, "build.gradle") || isBeside(folder, "build.gradle.kts");
        return name.startsWith(".") || name.equals("node_modules") ||
            Files.isSymbolicLink(folder.toPath());
    }

    private static boolean isBeside(File file, String name) {
        return new File(file.getParentFile(), name).exists();
    }

    private int nearness(Source source, String loadedFrom) {
        String path = new File(root, source.path).getPath();
        int shared = 0;
        while (shared < Math.min(path.length(), loadedFrom.length()) &&
               path.charAt(shared) == loadedFrom.charAt(shared))
            shared++;
        return shared;
    }

    /** A byte for a character, since the file's encoding is not known. */
    private static String textOf(File file) {
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            byte[] bytes = new byte[(int) in.length()];
            in.readFully(bytes);
            return new String(bytes, StandardCharsets.ISO_8859_1);
        } catch (IOException unreadable) {
            return "";
        }
    }

    private static String asUtf8(String bytes) {
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }
}
