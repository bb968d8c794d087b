package dev.sluice.compatibility.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Plants changes in a small type {@code A}, and checks which of them count as breaks. */
class SignaturesTest {
    private static final String CHANGES = """
            break | public class A { public void f() {} } | public class A {}
            break | public class A { public void f() {} } | public class A { void f() {} }
            break | public class A { public void f() {} } | public class A { public static void f() {} }
            break | public class A { public void f() {} } | public class A { public final void f() {} }
            break | public class A { public void f() {} } | public class A { public void f() throws Exception {} }
            break | public class A { public void f(int i) {} } | public class A { public void f(long i) {} }
            break | public class A { public void f(int... i) {} } | public class A { public void f(int[] i) {} }
            break | public class A { protected void f() {} } | public class A {}
            break | public class A { public static final int N = 1; } | public class A { public static final int N = 2; }
            break | public class A { public int n; } | public class A { public final int n = 0; }
            break | public class A {} | class A {}
            break | public class A {} | public final class A {}
            break | public class A {} | public abstract class A {}
            break | public class A implements Cloneable {} | public class A {}
            break | public abstract class A {} | public abstract class A { abstract void f(); }
            break | public interface A {} | public interface A { void f(); }
            break | public interface A {} | public interface A extends Runnable {}
            break | public interface A {} | public sealed interface A { record B() implements A {} }
            break | public interface A { default void f() {} } | public interface A { void f(); }
            break | public interface A { void f(); } | public interface A { default void f() {} }
            break | public interface A { Iterable<String> f(); } | public interface A { Iterable<Long> f(); }
            break | public sealed interface A { enum B implements A {} } | public sealed interface A { enum B implements A {} enum C implements A {} }
            break | public record A(int a) {} | public record A(int a, int b) {}
            break | public record A(int a, int b) {} | public record A(int b, int a) {}
            break | public enum A { X, Y } | public enum A { X }
            fine | public enum A { X } | public enum A { X, Y }
            fine | public record A(int a) {} | public record A(int a, int b) { public A(int a) { this(a, 0); } }
            fine | public interface A { void f(); } | public interface A { void f(); default void g() {} }
            fine | public interface A { void f(); void g(); } | public interface A { void f(); default void g() {} }
            fine | public class A { void f() {} } | public class A { public void g() {} }
            fine | public final class A {} | public class A implements Cloneable {}
            fine | public class A { public void f() {} } | public class A extends B {} class B { public void f() {} }
            """;

    @TestFactory
    Stream<DynamicTest> tellsBreaksFromGrowth(@TempDir Path directory) throws Exception {
        List<String[]> changes =
                CHANGES.lines().map(line -> line.split(" \\| ", -1)).toList();
        List<Set<String>> before = describe(directory.resolve("before"), changes, 1);
        List<Set<String>> after = describe(directory.resolve("after"), changes, 2);
        return IntStream.range(0, changes.size())
                .mapToObj(i -> dynamicTest(String.join(" | ", changes.get(i)), () -> {
                    List<String> breaks = Signatures.breaks(before.get(i), after.get(i));
                    assertThat(breaks.isEmpty() ? "fine" : "break")
                            .as("%s: %s", List.of(changes.get(i)), breaks)
                            .isEqualTo(changes.get(i)[0]);
                }));
    }

    private static List<Set<String>> describe(Path root, List<String[]> changes, int column)
            throws IOException, ClassNotFoundException {
        var arguments = new ArrayList<>(List.of("-proc:none", "-cp", root.toString()));
        for (int i = 0; i < changes.size(); i++) {
            Path source = Files.createDirectories(root.resolve("p" + i)).resolve("A.java");
            arguments.add(Files.writeString(source, "package p" + i + "; " + changes.get(i)[column])
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        var descriptions = new ArrayList<Set<String>>();
        try (var loader = new URLClassLoader(new URL[] {root.toUri().toURL()})) {
            for (int i = 0; i < changes.size(); i++) {
                descriptions.add(Signatures.of(loader.loadClass("p" + i + ".A")));
            }
        }
        return descriptions;
    }
}
