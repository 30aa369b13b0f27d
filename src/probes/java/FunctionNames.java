package culprit.agent;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Names one class's methods as their author would, and leaves out what the compiler added. */
final class FunctionNames {
    private static final int GENERATED = Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE;

    private final ClassNode type;
    private final String path;

    /** For a lambda's name and descriptor, the method or lambda that it is written in. */
    private final Map<String, MethodNode> enclosing = new HashMap<>();

    FunctionNames(ClassNode type, String path) {
        this.type = type;
        this.path = path;
        for (MethodNode method : type.methods)
            if (!method.name.equals("$deserializeLambda$"))
                findLambdas(method);
    }

    boolean isRecorded(MethodNode method) {
        return method.instructions.size() > 0 && isWritten(writtenIn(method));
    }

    boolean isLambda(MethodNode method) {
        return writtenIn(method) != method;
    }

    int number(MethodNode method) {
        MethodNode written = writtenIn(method);
        String frame = path + ":" + className() + "." + written.name + distinction(written);
        boolean isConstructor = written.name.equals("<init>");
        return Function.number(frame, isConstructor ? type.name.replace('/', '.').intern() : null);
    }

    private void findLambdas(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (!(instruction instanceof InvokeDynamicInsnNode))
                continue;
            for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
                Handle body = argument instanceof Handle ? (Handle) argument : null;
                if (body != null && body.getOwner().equals(type.name))
                    enclosing.putIfAbsent(body.getName() + body.getDesc(), method);
            }
        }
    }

    private MethodNode writtenIn(MethodNode method) {
        // The count only guards against a cycle, which no compiler writes.
        for (int left = enclosing.size(); left > 0 && !isWritten(method); left--)
            method = enclosing.getOrDefault(method.name + method.desc, method);
        return method;
    }

    private boolean isWritten(MethodNode method) {
        String signature = method.name + method.desc;
        boolean isEnumsOwn = (type.access & Opcodes.ACC_ENUM) != 0 &&
                             (signature.startsWith("values()") ||
                              signature.startsWith("valueOf(Ljava/lang/String;)"));
        return (method.access & GENERATED) == 0 && !isEnumsOwn;
    }

    /** Outer.Inner, but Outer$1 for a class without a name. */
    private String className() {
        return withoutPackage(type.name, '/').replaceAll("(?<=.)\\$(?=[^0-9])", ".");
    }

    /** The least that tells a method from its overloads: nothing, or its parameters' types. */
    private String distinction(MethodNode method) {
        String brief = parameters(method, false);
        boolean isOverloaded = false;
        for (MethodNode other : type.methods) {
            if (other == method || !other.name.equals(method.name) || !isWritten(other))
                continue;
            if (parameters(other, false).equals(brief))
                return parameters(method, true);
            isOverloaded = true;
        }
        return isOverloaded ? brief : "";
    }

    private static String parameters(MethodNode method, boolean isQualified) {
        Type[] types = Type.getArgumentTypes(method.desc);
        String[] names = new String[types.length];
        for (int i = 0; i < types.length; i++) {
            String name = types[i].getClassName();
            names[i] = (isQualified ? name : withoutPackage(name, '.')).replace('$', '.');
        }
        return "(" + String.join(",", names) + ")";
    }

    private static String withoutPackage(String name, char separator) {
        return name.substring(name.lastIndexOf(separator) + 1);
    }
}
