package culprit.agent;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A function of the project, and the table that numbers them for woven code. Thread-safe. */
final class Function {
    static final int NONE = -1;

    private static final Map<String, Integer> numbers = new HashMap<>();
    private static volatile Function[] table = new Function[256];

    /** As a stacks file has it. */
    final byte[] frame;

    /** For a constructor, its class as a stack trace names it; otherwise null. */
    final String constructs;

    private Function(String frame, String constructs) {
        this.frame = Output.encode(frame);
        this.constructs = constructs;
    }

    /** A frame keeps its number when its class is loaded again, so its stacks stay unique. */
    static synchronized int number(String frame, String constructs) {
        Integer known = numbers.get(frame);
        if (known != null)
            return known;

        int number = numbers.size();
        Function[] grown = number < table.length ? table : Arrays.copyOf(table, 2 * number);
        grown[number] = new Function(frame, constructs);
        table = grown;
        numbers.put(frame, number);
        return number;
    }

    static Function of(int number) {
        return table[number];
    }

    static synchronized boolean anyIsKnown() {
        return !numbers.isEmpty();
    }
}
