package culprit.agent;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;

/**
 * This JVM's files in the recording folder: NAME.stacks, NAME.pending and NAME.notice. None is made
 * before it is needed. They are streams, as a channel would close when a test interrupts its
 * thread.
 *
 * Notices may come from any thread; the rest is called under the recorder's lock.
 */
final class Output {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String HEX = "0123456789ABCDEF";

    private final File folder;
    private final Set<String> noticed = new HashSet<>();
    private String stem;
    private OutputStream stacks;
    private RandomAccessFile pendingFile;
    private OutputStream pending;

    Output(String folder) {
        this.folder = new File(folder);
    }

    /** Percent-encodes a frame or a test's name. */
    static byte[] encode(String text) {
        StringBuilder out = new StringBuilder();
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == 0x7f || letter == '%' || letter == ';')
                out.append('%').append(HEX.charAt(letter / 16)).append(HEX.charAt(letter % 16));
            else
                out.append(letter);
        }
        return utf8(out.toString());
    }

    /** The crash stack may be null. */
    void addTest(String name, boolean hasFailed, CallTree tree, CallTree.Node crash)
        throws IOException {
        if (stacks == null) {
            stacks = new BufferedOutputStream(new FileOutputStream(file(".stacks")), BUFFER_BYTES);
            stacks.write(utf8("# culprit stacks 1\n"));
        }
        writeTest(stacks, name, hasFailed, tree, crash);
        stacks.flush();
        if (tree.isCut)
            notice("some Java stacks were cut short: a test keeps " + Trail.MAX_DEPTH +
                   " frames of a stack, and " + CallTree.MAX_NODES + " distinct calls");
    }

    void beginPending() throws IOException {
        if (pendingFile == null) {
            pendingFile = new RandomAccessFile(file(".pending"), "rw");
            pending = new BufferedOutputStream(new FileOutputStream(pendingFile.getFD()));
        }
        // Emptied first, so that a kill cannot leave new lines running into old ones.
        pendingFile.setLength(0);
    }

    /** The tree and the crash stack may be null. */
    void addPending(String name, CallTree tree, CallTree.Node crash) throws IOException {
        writeTest(pending, name, true, tree, crash);
    }

    void endPending() throws IOException {
        pending.flush();
    }

    /** Tells the user, once, after the run. The command's own output is never touched. */
    synchronized void notice(String line) {
        if (!noticed.add(line))
            return;
        try (OutputStream out = new FileOutputStream(file(".notice"), true)) {
            out.write(utf8(line.replace('\n', ' ') + "\n"));
        } catch (IOException | SecurityException unwritable) {
            // There is nowhere else to say it.
        }
    }

    void fault(Throwable fault) {
        notice("the recording of the Java tests may be incomplete: " + fault);
    }

    private synchronized File file(String suffix) throws IOException {
        // Java 8 does not know its process's id, so the name is claimed by making a file.
        for (long unique = System.nanoTime(); stem == null; unique++) {
            String tried = "java-" + Long.toHexString(unique);
            if (new File(folder, tried + ".pending").createNewFile())
                stem = tried;
        }
        return new File(folder, stem + suffix);
    }

    private static void writeTest(OutputStream out, String name, boolean hasFailed, CallTree tree,
                                  CallTree.Node crash) throws IOException {
        out.write(utf8(hasFailed ? "test\tfail\t" : "test\tpass\t"));
        out.write(encode(name));
        out.write('\n');
        if (tree != null)
            writeDeepest(out, tree.root);
        if (crash != null) {
            out.write(utf8("crash\t"));
            writeStack(out, crash);
            out.write('\n');
        }
    }

    /** A node without callees that is not marked is a call that has not returned. It counts too. */
    private static void writeDeepest(OutputStream out, CallTree.Node node) throws IOException {
        boolean hasCallees = false;
        for (CallTree.Node callee : node.callees) {
            if (callee != null) {
                hasCallees = true;
                writeDeepest(out, callee);
            }
        }
        if (node.caller != null && (node.isDeepest || !hasCallees)) {
            writeStack(out, node);
            out.write('\n');
        }
    }

    private static void writeStack(OutputStream out, CallTree.Node node) throws IOException {
        if (node.caller.caller != null) {
            writeStack(out, node.caller);
            out.write(';');
        }
        out.write(Function.of(node.function).frame);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
