package dev.sluice.cli.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stdout cannot be written. */
public final class OutputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final @Nullable String systemMessage;

    OutputException(IOException cause) {
        super("cannot write to stdout: " + cause.getMessage(), cause);
        this.systemMessage = cause.getMessage();
    }

    /**
     * Whether the reader has left, as {@code head} does. Java gives no errno and the system's message is translated, so
     * this breaks a pipe of its own and compares.
     */
    public boolean isBrokenPipe() {
        try {
            Pipe pipe = Pipe.open();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                pipe.source().close();
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException brokenPipe) {
            return Objects.equals(brokenPipe.getMessage(), systemMessage);
        }
    }
}
