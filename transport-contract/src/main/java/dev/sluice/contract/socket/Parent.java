package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.SluiceException;
import dev.sluice.StateListener;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The test, as a {@link Child} program sees it. */
public final class Parent {
    private Parent() {}

    /** Runs each line that the test sends. It returns when the test is gone, so that no child outlives a crashed one. */
    public static void obey(Consumer<String> command) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(command);
    }

    /** Waits until the test is gone. */
    static void outlive() {
        obey(line -> {});
    }

    /** Reports a failure as its reason and its message. */
    public static void report(SluiceException failure) {
        System.out.println(failure.reason() + " " + failure.getMessage());
    }

    /** A {@link StateListener} that reports why a bus or a hub closed by itself. */
    static void reportFatal(StateListener.State state, @Nullable SluiceException cause) {
        if (state == StateListener.State.CLOSED && cause != null) {
            report(cause);
        }
    }
}
