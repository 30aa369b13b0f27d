"""A small Java project of two modules, with the tests that the Java agent is tried on."""

CALC = """
package shop;
import java.util.*;
import java.util.concurrent.*;
public class Calc {
    public static int one() { return 1; }
    static int sum(int n) { int s = 0; while (n-- > 0) s += one(); return s; }
    static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }
    static void add(int a, long[] b) {}
    static void add(java.util.Date a) {}
    static void add(java.sql.Date a) {}
    static void each() { Arrays.asList(1, 2).forEach(n -> one()); }
    static Runnable later() { return () -> one(); }
    static void boom() { throw new IllegalStateException(); }
    static int check(int n) { return 1 / n; }
    static void recover() {
        double wide = 1;
        try { synchronized (Calc.class) { boom(); } } catch (RuntimeException e) { wide += one(); }
    }
    static void wrap() { try { boom(); } catch (RuntimeException e) { throw new Error(e); } }
    static void spawn() throws Exception {
        Thread thread = new Thread(Calc::one);
        thread.start();
        thread.join();
    }
    static void sleep() throws Exception { Thread.sleep(Long.MAX_VALUE); }
    static void serve(BlockingQueue<Object> door) throws Exception {
        for (;;) door.put(door.take().equals("one") ? one() : sum(0));
    }
    static void quit() { System.exit(3); }
    static int length(String text) { return text.length(); }
    static class Box implements Comparable<Box>, java.io.Serializable {
        public int compareTo(Box other) { return 0; }
    }
    static class Base { Base(int n) { boom(); } }
    static class Sub extends Base { Sub(int n) { super(n < 0 ? 0 : check(n)); } }
    static class Bag extends HashSet<Integer> {
        Bag(int room) { super(room); }
        Bag(Collection<Integer> items) { super(items); }
        public boolean add(Integer item) { return true; }
    }
}
"""

JUNIT4_TESTS = """
package shop;
import static org.junit.Assert.*;
import java.util.*;
import org.junit.*;
import org.junit.runner.*;
import org.junit.runners.*;
"""

JUNIT5_TESTS = """
package shop;
import java.util.*;
import java.util.concurrent.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
"""

TESTS = {
    "Helper": "package shop; class Helper { static void help() { Calc.one(); } }",
    "StacksTest": JUNIT4_TESTS
    + """
public class StacksTest {
    @Test public void loopsAndPrefixes() { Calc.sum(1000); Calc.sum(0); Calc.sum(1); }
    @Test public void recursion() { Calc.down(2); }
    @Test public void overloads() {
        Calc.add(1, null);
        Calc.add(new Date());
        Calc.add(new java.sql.Date(0));
    }
    @Test public void lambdas() { Calc.each(); Calc.later().run(); }
    @Test public void bridges() { Comparable<Calc.Box> box = new Calc.Box(); box.compareTo(null); }
    @Test public void caught() { Calc.recover(); }
    @Test public void constructors() {
        assertThrows(ArithmeticException.class, () -> new Calc.Sub(0));
        assertThrows(IllegalStateException.class, () -> new Calc.Sub(-1));
        Calc.one();
    }
    @Test public void libraryConstructors() {
        assertThrows(IllegalArgumentException.class, () -> new Calc.Bag(-1));
        new Calc.Bag(Arrays.asList(1));
        assertThrows(IllegalArgumentException.class, () -> new Calc.Bag(-1));
        Calc.one();
    }
    @Test public void threads() throws Exception { Calc.spawn(); }
    @Test public void otherModule() { shop.app.Till.ring(); }
    @Test public void helpers() { Helper.help(); }
}""",
    "VerdictsTest": JUNIT4_TESTS
    + """
public class VerdictsTest {
    @BeforeClass public static void setUp() { Calc.sum(0); }
    @Test public void passes() { Calc.one(); }
    @Test public void fails() { Calc.recover(); fail(); }
    @Test public void crashes() { Calc.wrap(); }
    @Test public void assumes() { Assume.assumeTrue(Calc.one() == 2); }
    @Test @Ignore public void ignored() {}
    @Test public void runsJUnit() {
        assertFalse(JUnitCore.runClasses(SetUpTest.class).wasSuccessful());
    }
}""",
    "SetUpTest": JUNIT4_TESTS
    + """
public class SetUpTest {
    @BeforeClass public static void setUp() { Calc.boom(); }
    @Test public void never() {}
}""",
    "RowsTest": JUNIT4_TESTS
    + """
@RunWith(Parameterized.class) public class RowsTest {
    @Parameterized.Parameters public static Object[] rows() { return new Object[] { 0, 1 }; }
    @Parameterized.Parameter public int n;
    @Test public void row() { Calc.down(n); }
}""",
    "HarmTest": JUNIT4_TESTS
    + """
public class HarmTest {
    @Test public void overflows() {
        assertThrows(StackOverflowError.class, () -> Calc.down(-1));
        Calc.one();
    }
    @Test public void reflects() {
        System.out.println(Calc.class.getDeclaredMethods().length);
        System.out.println(Calc.class.getDeclaredFields().length);
        System.out.println(java.io.ObjectStreamClass.lookup(Calc.Box.class).getSerialVersionUID());
        System.out.println(Thread.activeCount());
        Exception thrown = assertThrows(NullPointerException.class, () -> Calc.length(null));
        System.out.println(thrown + " " + thrown.getStackTrace()[0]);
    }
    @Test public void hasNoAsm() {
        String name = "org.objectweb.asm.ClassReader";
        assertThrows(ClassNotFoundException.class, () -> Class.forName(name));
    }
}""",
    "ServerTest": JUNIT4_TESTS
    + """
public class ServerTest {
    static final java.util.concurrent.BlockingQueue<Object> door =
        new java.util.concurrent.SynchronousQueue<>();
    @BeforeClass public static void start() {
        new Thread(() -> { try { Calc.serve(door); } catch (Exception ignored) {} }).start();
    }
    @Test public void one() throws Exception { door.put("one"); door.take(); }
    @Test public void sum() throws Exception { door.put("sum"); door.take(); }
}""",
    "ExitTest": JUNIT4_TESTS
    + "public class ExitTest { @Test public void exits() { Calc.quit(); } }",
    "HaltTest": JUNIT4_TESTS
    + "public class HaltTest { @Test public void halts() { Runtime.getRuntime().halt(4); } }",
    "HangTest": JUNIT4_TESTS
    + """
@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class HangTest {
    @Test public void a() throws Exception { Calc.sleep(); }
    @Test(timeout = 500) public void b() throws Exception { Calc.sleep(); }
    @Test public void c() throws Exception { Thread.sleep(1); Calc.one(); }
}""",
    "StuckTest": JUNIT4_TESTS
    + """
public class StuckTest {
    @Test public void sticks() { for (;;) try { Calc.sleep(); } catch (Throwable ignored) {} }
}""",
    "JupiterTest": JUNIT5_TESTS
    + """
class JupiterTest {
    static final CyclicBarrier both = new CyclicBarrier(2);
    final Object field = new Calc.Box();
    @Test void left() throws Exception { both.await(); Calc.spawn(); both.await(); }
    @Test void right() throws Exception {
        both.await();
        try { Calc.boom(); } finally { both.await(); }
    }
    @ParameterizedTest @ValueSource(ints = { 0, 1 }) void rows(int n) { Calc.down(n); }
    @TestFactory List<DynamicTest> made() {
        return Arrays.asList(DynamicTest.dynamicTest("same", Calc::one),
                             DynamicTest.dynamicTest("same", Calc::boom));
    }
    @Test void assumes() { Assumptions.assumeTrue(Calc.one() == 2); }
    @Test @Disabled void disabled() {}
}""",
    "BeforeAllTest": JUNIT5_TESTS
    + """
class BeforeAllTest {
    @BeforeAll static void setUp() { Calc.boom(); }
    @Test void never() {}
}""",
    "Launcher": """
package shop;
import java.io.File;
import java.net.*;
import java.util.*;
public class Launcher {
    public static void main(String[] args) throws Exception {
        Calc.one();
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator))
            path.add(new File(entry).toURI().toURL());
        ClassLoader loader = args[0].equals("early") ? Launcher.class.getClassLoader()
            : new URLClassLoader(path.toArray(new URL[0]), null);
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass("org.junit.runner.JUnitCore").getMethod("main", String[].class)
            .invoke(null, (Object) new String[] { "shop.RowsTest" });
    }
}""",
}

FILES = {
    "core/src/main/java/shop/Calc.java": CALC,
    "app/src/main/java/shop/app/Till.java": """
        package shop.app;
        public class Till { public static void ring() { shop.Calc.one(); } }""",
    "modular/module-info.java": "module coin { exports coin; }",
    "modular/coin/Coin.java": "package coin; public class Coin { public static void flip() {} }",
    "modular/CoinTest.java": """
        import org.junit.Test;
        public class CoinTest { @Test public void flips() { coin.Coin.flip(); } }""",
    "Flat.java": "public class Flat { static void run() {} }",
    "FlatTest.java": "public class FlatTest { @org.junit.Test public void runs() { Flat.run(); } }",
    "FlatHeir.java": "public class FlatHeir extends FlatTest {}",
    "FlatCase.java": """
        public class FlatCase extends junit.framework.TestCase {
            public void testRuns() { Flat.run(); }
        }""",
    **{f"core/src/test/java/shop/{name}.java": text for name, text in TESTS.items()},
}
