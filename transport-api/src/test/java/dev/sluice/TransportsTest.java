package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.syntax.Address;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransportsTest {
    private final ClassLoader original = Thread.currentThread().getContextClassLoader();

    @TempDir
    Path directory;

    @AfterEach
    void restore() {
        Thread.currentThread().setContextClassLoader(original);
    }

    @Test
    void brokenProvidersArePassedOverAndNamedOnlyIfNoneServes() throws IOException {
        Path corrupt = services("com.example.Stripped", "Corrupt", Unlinkable.class.getName(), "java.lang.String");
        Files.writeString(corrupt.resolve("Corrupt.class"), "no class");
        URL[] path = {url(services("not a name")), url(corrupt), url(services(Good.class.getName()))};
        try (var loader = new URLClassLoader(path, original)) {
            Thread.currentThread().setContextClassLoader(loader);

            assertThat(Transport.forScheme("good")).isInstanceOf(Good.class);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Transport.forScheme("other"))
                    .withMessageContainingAll("found: good", "com.example.Stripped", "ClassFormatError", "Absent");
        }
    }

    @Test
    void aLoaderThatAlwaysFailsEndsTheSearchAllTheSame() {
        Thread.currentThread().setContextClassLoader(new ClassLoader(original) {
            @Override
            public Enumeration<URL> getResources(String name) {
                throw new IllegalStateException("this application has been stopped");
            }
        });

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Transport.forScheme("good"))
                .withMessageContaining("has been stopped");
    }

    private Path services(String... providers) throws IOException {
        Path root = Files.createTempDirectory(directory, "jar");
        Path services = Files.createDirectories(root.resolve("META-INF/services"));
        Files.write(services.resolve(Transport.class.getName()), List.of(providers));
        return root;
    }

    private static URL url(Path root) throws IOException {
        return root.toUri().toURL();
    }

    public static class Good implements Transport {
        @Override
        public Set<String> schemes() {
            return Set.of("good");
        }

        @Override
        public Bus connect(Address address, Options options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Hub bind(List<Address> addresses, Options options) {
            throw new UnsupportedOperationException();
        }
    }

    public static final class Unlinkable extends Good {
        @Override
        public Set<String> schemes() {
            throw new NoClassDefFoundError("com/example/Absent");
        }
    }
}
