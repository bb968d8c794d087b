package dev.sluice.salt;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test on the native backend and on NIO, with a mock master in a fresh directory. */
@ParameterizedClass
@ValueSource(strings = {"auto", "nio"})
abstract class WithMockSalt {
    @Parameter
    String io;

    @TempDir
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
}
