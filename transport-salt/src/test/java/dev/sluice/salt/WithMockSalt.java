package dev.sluice.salt;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test on the native backend and on NIO, with a mock master in a fresh directory. */
@ParameterizedClass
@ValueSource(strings = {"auto", "nio"})
abstract class WithMockSalt {
    @Parameter
    String io;

    @TempDir(factory = ShortPath.class)
    Path directory;

    MockSalt salt;

    @BeforeEach
    void startSalt() throws IOException {
        salt = MockSalt.master(directory);
    }

    @AfterEach
    void stopSalt() {
        salt.close();
    }

    /** Under the temporary directory of macOS, a minion's socket would be over the limit of 104 bytes. */
    static final class ShortPath implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
            return Files.createTempDirectory(Path.of("/tmp"), "s");
        }
    }
}
