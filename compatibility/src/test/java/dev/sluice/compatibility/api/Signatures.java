package dev.sluice.compatibility.api;

import static java.lang.reflect.Modifier.isAbstract;
import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isProtected;
import static java.lang.reflect.Modifier.isPublic;
import static java.lang.reflect.Modifier.isStatic;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Describes a type as lines of text, each starting with the type's name. A line is something that a user's code may rely
 * on, so losing one is a break. The exception is a line with {@link #REQUIRES}: it is a duty of the user's code, so gaining
 * one is a break.
 */
final class Signatures {
    private static final String REQUIRES = "requires ";

    private Signatures() {}

    static SortedSet<String> of(Class<?> type) {
        var facts = new ArrayList<String>();
        if (isVisible(type.getModifiers())) {
            describeType(type, facts);
            describeSupertypes(type, facts);
            Arrays.stream(type.getDeclaredConstructors()).forEach(constructor -> describe(constructor, facts));
            methods(type).forEach(method -> describe(type, method, facts));
            Stream.concat(Arrays.stream(type.getFields()), Arrays.stream(type.getDeclaredFields()))
                    .filter(Signatures::isOurs)
                    .forEach(field -> describe(field, facts));
        }
        var lines = new TreeSet<String>();
        facts.forEach(fact -> lines.add(type.getName() + " " + fact));
        return lines;
    }

    /** The breaks between two descriptions of the same types. */
    static List<String> breaks(Collection<String> before, Collection<String> after) {
        return Stream.concat(
                        before.stream()
                                .filter(line -> !isDuty(line) && !after.contains(line))
                                .map(line -> "no longer true: " + line),
                        after.stream()
                                .filter(line -> isDuty(line) && !before.contains(line))
                                .map(line -> "new abstract method: " + line))
                .toList();
    }

    private static boolean isDuty(String line) {
        return line.startsWith(REQUIRES, line.indexOf(' ') + 1);
    }

    private static void describeType(Class<?> type, List<String> facts) {
        String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
        facts.add("is " + access(type.getModifiers()) + kind + variables(type.getTypeParameters()));
        if (isOpen(type)) {
            facts.add("can be extended");
        }
        if (!isAbstract(type.getModifiers()) && !type.isEnum()) {
            facts.add("is concrete");
        }
        if (type.isInterface()
                && methods(type).filter(Signatures::isUnimplemented).count() == 1
                && isOpen(type)) {
            facts.add("can be a lambda");
        }
        if (type.isSealed() && !type.isEnum()) {
            facts.add("permits " + sorted(type.getPermittedSubclasses()));
        }
        if (type.isRecord()) {
            RecordComponent[] components = type.getRecordComponents();
            for (int i = 0; i < components.length; i++) {
                facts.add("has as component " + i + " " + components[i].getName());
            }
        }
    }

    /** The JDK's own supertypes are left out, since they differ between its versions. */
    private static void describeSupertypes(Class<?> type, List<String> facts) {
        var raw = new ArrayList<>(List.of(type.getInterfaces()));
        var generic = new ArrayList<>(List.of(type.getGenericInterfaces()));
        if (type.getSuperclass() != null && type.getSuperclass() != Object.class) {
            raw.add(type.getSuperclass());
            generic.add(type.getGenericSuperclass());
        }
        for (int i = 0; i < raw.size(); i++) {
            if (isVisible(raw.get(i).getModifiers())) {
                facts.add("is a " + generic.get(i).getTypeName());
            }
            if (!isJdks(raw.get(i))) {
                describeSupertypes(raw.get(i), facts);
            }
        }
    }

    private static void describe(Constructor<?> constructor, List<String> facts) {
        if (isOurs(constructor)) {
            facts.add("has " + access(constructor.getModifiers()) + "new" + parameters(constructor));
        }
    }

    private static void describe(Class<?> type, Method method, List<String> facts) {
        String call = method.getName() + parameters(method);
        if (isUnimplemented(method) && isOpen(type)) {
            facts.add(REQUIRES + call);
        }
        // The contract's cases come from package-private interfaces, and only JUnit calls them.
        Class<?> owner = method.getDeclaringClass();
        if (!isOurs(method) || (owner.isInterface() && !isVisible(owner.getModifiers()))) {
            return;
        }
        int modifiers = method.getModifiers();
        facts.add("has " + access(modifiers) + method.getGenericReturnType().getTypeName() + " " + call);
        if (isOpen(type) && !type.isInterface() && !isFinal(modifiers) && !isStatic(modifiers)) {
            facts.add("lets subclasses override " + call);
        }
    }

    private static void describe(Field field, List<String> facts) {
        int modifiers = field.getModifiers();
        facts.add("has " + access(modifiers) + field.getGenericType().getTypeName() + " " + field.getName());
        if (!isFinal(modifiers)) {
            facts.add("lets users assign " + field.getName());
        } else if (isStatic(modifiers) && (field.getType().isPrimitive() || field.getType() == String.class)) {
            // A compiler copies a constant into the user's class.
            try {
                field.setAccessible(true);
                facts.add("has the constant " + field.getName() + " = " + field.get(null));
            } catch (IllegalAccessException e) {
                throw new LinkageError("cannot read " + field, e);
            }
        }
    }

    /** The type's methods, inherited ones too. */
    private static Stream<Method> methods(Class<?> type) {
        Stream<Method> others = Stream.<Class<?>>iterate(
                        type, each -> each != null && !isJdks(each), Class::getSuperclass)
                .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
                .filter(method -> !isAbstract(method.getModifiers()) || !isPublic(method.getModifiers()));
        return Stream.concat(Arrays.stream(type.getMethods()), others).distinct();
    }

    private static boolean isOpen(Class<?> type) {
        return !isFinal(type.getModifiers())
                && !type.isSealed()
                && (type.isInterface()
                        || Arrays.stream(type.getDeclaredConstructors()).anyMatch(Signatures::isOurs));
    }

    private static boolean isUnimplemented(Method method) {
        return isAbstract(method.getModifiers());
    }

    private static boolean isOurs(Member member) {
        return isVisible(member.getModifiers()) && !member.isSynthetic() && !isJdks(member.getDeclaringClass());
    }

    private static boolean isJdks(Class<?> type) {
        return type.getName().startsWith("java");
    }

    private static boolean isVisible(int modifiers) {
        return isPublic(modifiers) || isProtected(modifiers);
    }

    private static String access(int modifiers) {
        return Modifier.toString(modifiers & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC)) + " ";
    }

    private static String parameters(Executable code) {
        String types = Arrays.stream(code.getGenericParameterTypes())
                .map(Type::getTypeName)
                .collect(joining(", "));
        Type[] thrown = code.getGenericExceptionTypes();
        return variables(code.getTypeParameters()) + "(" + (code.isVarArgs() ? types.replaceAll("\\[]$", "...") : types)
                + ")" + (thrown.length == 0 ? "" : " throws " + sorted(thrown));
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Arrays.stream(variables)
                        .map(variable -> variable.getName() + " extends " + sorted(variable.getBounds()))
                        .collect(joining(", ", "<", ">"));
    }

    private static String sorted(Type[] types) {
        return Arrays.stream(types).map(Type::getTypeName).sorted().collect(joining(", "));
    }
}
