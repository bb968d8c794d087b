package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Transport;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sluice's own transports are found on the class paths that fat jars and application servers make. */
class ClassPathTest {
    private final ClassLoader original = Thread.currentThread().getContextClassLoader();

    @AfterEach
    void restore() {
        Thread.currentThread().setContextClassLoader(original);
    }

    @Test
    void withNoContextLoader() {
        Thread.currentThread().setContextClassLoader(null);

        assertThat(Transport.forScheme("unix").schemes()).contains("unix");
    }

    @Test
    void withASecondCopyOfSluiceInTheContextLoader() throws IOException {
        try (var copy = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(copy);

            assertThat(Transport.forScheme("unix").getClass().getClassLoader())
                    .isEqualTo(Transport.class.getClassLoader());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"unix", "tcp", "tls", "salt", "nats"})
    void withTheirServiceFilesLost(String scheme) throws Exception {
        try (var fatJar = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader()) {
            @Override
            public Enumeration<URL> findResources(String name) {
                return Collections.emptyEnumeration();
            }
        }) {
            Thread.currentThread().setContextClassLoader(fatJar);
            Class<?> api = fatJar.loadClass(Transport.class.getName());

            Object transport = api.getMethod("forScheme", String.class).invoke(null, scheme);

            assertThat(api.getMethod("schemes").invoke(transport).toString()).contains(scheme);
        }
    }

    private static URL[] classPath() throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return urls.toArray(URL[]::new);
    }
}
