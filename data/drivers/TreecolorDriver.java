import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Calls a solution in LeetCode's form, as the driver in C does. People rename and nest its classes,
 * so they are found by reflection.
 */
final class TreecolorDriver {
    /** Prefers a class named Solution. */
    private static Method findSolver(String function) throws ClassNotFoundException {
        String[] files = new File(".").list((folder, name) -> name.endsWith(".class"));
        Arrays.sort(files, Comparator.comparing((String name) -> !name.endsWith("Solution.class"))
                .thenComparing(Comparator.naturalOrder()));
        for (String file : files) {
            Class<?> type = ClassLoader.getSystemClassLoader().loadClass(file.replace(".class", ""));
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(function) && method.getParameterCount() == 3) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw new ClassNotFoundException("no class has " + function + "(root, n, x)");
    }

    private static boolean isLabel(Class<?> type) {
        return type == int.class || type == Integer.class;
    }

    /** The simplest one, but for a node one that takes its label if there is any. */
    private static Constructor<?> chooseConstructor(Class<?> type, boolean isNode) {
        Constructor<?>[] all = type.getDeclaredConstructors();
        Arrays.sort(all, Comparator.comparing((Constructor<?> each) -> isNode
                && Arrays.stream(each.getParameterTypes()).noneMatch(TreecolorDriver::isLabel))
                .thenComparing(Constructor::getParameterCount));
        all[0].setAccessible(true);
        return all[0];
    }

    /** An inner class also takes an object of the class around it. */
    private static Object make(Constructor<?> maker, int label)
            throws ReflectiveOperationException {
        Class<?>[] types = maker.getParameterTypes();
        Object[] values = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            if (isLabel(types[i])) {
                values[i] = label;
            } else if (types[i] == maker.getDeclaringClass().getEnclosingClass()) {
                values[i] = make(chooseConstructor(types[i], false), 0);
            }
        }
        return maker.newInstance(values);
    }

    private static Object buildTree(String array, int n, Class<?> type)
            throws ReflectiveOperationException {
        Constructor<?> maker = chooseConstructor(type, true);
        Field[] fields = {type.getDeclaredField("right"), type.getDeclaredField("left"),
            type.getDeclaredField("val")};
        Field.setAccessible(fields, true);
        String[] entries = array.substring(1, array.length() - 1).split(",");
        Object[] nodes = new Object[n];
        int count = 0;
        for (int slot = 0; slot < entries.length; slot++) {
            if (entries[slot].equals("null")) {
                continue;
            }
            int label = Integer.parseInt(entries[slot]);
            Object node = nodes[count++] = make(maker, label);
            fields[2].set(node, label);
            if (slot > 0) {
                fields[slot % 2].set(nodes[(slot - 1) / 2], node);
            }
        }
        return nodes[0];
    }

    public static void main(String[] arguments) throws Throwable {
        PrintStream verdicts = System.out;
        BufferedReader cases = new BufferedReader(new InputStreamReader(System.in));
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        Method solver = findSolver(arguments[0]);
        Constructor<?> maker = chooseConstructor(solver.getDeclaringClass(), false);
        for (String array; (array = cases.readLine()) != null; ) {
            int n = Integer.parseInt(cases.readLine());
            int x = Integer.parseInt(cases.readLine());
            try {
                Object root = buildTree(array, n, solver.getParameterTypes()[0]);
                verdicts.print(solver.invoke(make(maker, 0), root, n, x) + "\n");
            } catch (InvocationTargetException wrapper) {
                throw wrapper.getCause();
            }
            verdicts.flush();
        }
    }
}
