package culprit.agent;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * Puts calls of Hooks in a method's bytecode. A traced method becomes, in effect:
 *
 *     Frame frame = Hooks.enter(NUMBER);
 *     try { BODY; Hooks.leave(frame); }
 *     catch (Throwable thrown) { Hooks.leaveBy(thrown, frame); throw thrown; }
 *
 * The new variable comes after the method's own, so those keep their slots.
 */
final class MethodHooks {
    private static final String HOOKS = "culprit/agent/Hooks";
    private static final String FRAME = "culprit/agent/Frame";
    private static final String THROWABLE = "java/lang/Throwable";
    private static final String OBJECT = "Ljava/lang/Object;";

    /** The most that a hook puts on the operand stack. */
    private static final int EXTRA_STACK = 4;

    private final MethodNode method;
    private final InsnList code;
    private final int slot;
    private final boolean hasStackMaps;

    private MethodHooks(ClassNode type, MethodNode method) {
        this.method = method;
        this.code = method.instructions;
        this.slot = method.maxLocals;
        this.hasStackMaps = (type.version & 0xffff) >= V1_6;
    }

    static void trace(ClassNode type, MethodNode method, int function, boolean isLambda) {
        List<MethodInsnNode> delegations = delegations(method);
        if (method.name.equals("<init>") && delegations.size() != 1)
            return; // it was not compiled from Java
        new MethodHooks(type, method)
            .trace(function, isLambda, delegations.isEmpty() ? null : delegations.get(0));
    }

    /** Makes an instance method of JUnit's report itself and its first two arguments. */
    static void report(MethodNode method, JUnitEvent event) {
        method.maxStack += EXTRA_STACK;
        if (!event.isOnReturn)
            method.instructions.insert(reportCall(method, event));
        else
            for (AbstractInsnNode exit : returns(method))
                method.instructions.insertBefore(exit, reportCall(method, event));
    }

    private static InsnList reportCall(MethodNode method, JUnitEvent event) {
        int arguments = Type.getArgumentTypes(method.desc).length;
        InsnList call = new InsnList();
        call.add(new IntInsnNode(BIPUSH, event.ordinal()));
        for (int i = 0; i <= 2; i++)
            call.add(i <= arguments ? new VarInsnNode(ALOAD, i) : new InsnNode(ACONST_NULL));
        call.add(hook("report", "(I" + OBJECT + OBJECT + OBJECT + ")V"));
        return call;
    }

    private void trace(int function, boolean isLambda, MethodInsnNode delegation) {
        for (AbstractInsnNode instruction : code)
            if (instruction instanceof FrameNode)
                ((FrameNode) instruction).local = withFrame(((FrameNode) instruction).local);
        for (AbstractInsnNode exit : returns(method))
            code.insertBefore(exit, frameCall(isLambda ? "leaveLambda" : "leave"));
        resumeInHandlers();

        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        InsnList prologue = new InsnList();
        prologue.add(new LdcInsnNode(function));
        prologue.add(hook(isLambda ? "enterLambda" : "enter", "(I)L" + FRAME + ";"));
        prologue.add(new VarInsnNode(ASTORE, slot));
        prologue.add(start);
        code.insert(prologue);
        code.add(end);

        guard(delegation == null ? start : traceDelegation(start, delegation), end, false);
        method.maxLocals++;
        method.maxStack += EXTRA_STACK;
    }

    /**
     * The verifier wants one handler before super() and another after it, and allows none around
     * it. Returns the label after it.
     */
    private LabelNode traceDelegation(LabelNode start, MethodInsnNode call) {
        LabelNode before = new LabelNode();
        LabelNode after = new LabelNode();
        if (!call.owner.equals("java/lang/Object")) {
            code.insertBefore(call, new VarInsnNode(ALOAD, slot));
            code.insertBefore(call, new LdcInsnNode(call.owner.replace('/', '.')));
            code.insertBefore(call, hook("delegate", "(L" + FRAME + ";Ljava/lang/String;)V"));
            code.insert(call, frameCall("resume"));
        }
        code.insertBefore(call, before);
        code.insert(call, after);
        guard(start, before, true);
        return after;
    }

    /** Not in "finally" handlers: that of "synchronized" covers itself, and would loop. */
    private void resumeInHandlers() {
        Set<LabelNode> done = new HashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (block.type == null || !done.add(block.handler))
                continue;
            AbstractInsnNode first = block.handler;
            while (first.getOpcode() < 0)
                first = first.getNext();
            if (first.getOpcode() == ASTORE)
                code.insert(first, frameCall("resume"));
        }
    }

    private void guard(LabelNode from, LabelNode to, boolean isBeforeSuper) {
        LabelNode handler = new LabelNode();
        code.add(handler);
        if (hasStackMaps) {
            List<Object> own = new ArrayList<>();
            if (isBeforeSuper)
                own.add(UNINITIALIZED_THIS);
            Object[] locals = withFrame(own).toArray();
            code.add(new FrameNode(F_NEW, locals.length, locals, 1, new Object[] { THROWABLE }));
        }
        code.add(new InsnNode(DUP));
        code.add(new VarInsnNode(ALOAD, slot));
        code.add(hook("leaveBy", "(L" + THROWABLE + ";L" + FRAME + ";)V"));
        code.add(new InsnNode(ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(from, to, handler, null));
    }

    /** A stack map's local variables, with ours added. */
    private List<Object> withFrame(List<Object> own) {
        List<Object> locals = new ArrayList<>(own);
        int used = 0;
        for (Object local : own)
            used += LONG.equals(local) || DOUBLE.equals(local) ? 2 : 1;
        for (; used < slot; used++)
            locals.add(TOP);
        locals.add(FRAME);
        return locals;
    }

    private InsnList frameCall(String name) {
        InsnList call = new InsnList();
        call.add(new VarInsnNode(ALOAD, slot));
        call.add(hook(name, "(L" + FRAME + ";)V"));
        return call;
    }

    private static MethodInsnNode hook(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, HOOKS, name, descriptor, false);
    }

    private static List<AbstractInsnNode> returns(MethodNode method) {
        List<AbstractInsnNode> found = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions)
            if (instruction.getOpcode() >= IRETURN && instruction.getOpcode() <= RETURN)
                found.add(instruction);
        return found;
    }

    /** The calls of super() and this(): those of a constructor for which no "new" is waiting. */
    private static List<MethodInsnNode> delegations(MethodNode method) {
        List<MethodInsnNode> found = new ArrayList<>();
        if (!method.name.equals("<init>"))
            return found;
        int waiting = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() == NEW)
                waiting++;
            if (instruction.getOpcode() != INVOKESPECIAL ||
                !((MethodInsnNode) instruction).name.equals("<init>"))
                continue;
            if (waiting > 0)
                waiting--;
            else
                found.add((MethodInsnNode) instruction);
        }
        return found;
    }
}
