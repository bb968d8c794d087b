package dev.sluice.core.hub.store;

import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Locale;

/** Words the system's failures for people. */
final class Causes {
    private Causes() {}

    /** For some failures the JDK gives only the file's name, and says the rest by the exception's class. */
    static String of(IOException failure) {
        String message = Text.escape(String.valueOf(failure.getMessage()));
        if (failure instanceof FileSystemException named && named.getReason() == null) {
            String kind = failure.getClass().getSimpleName().replace("Exception", "");
            return message + ": " + kind.replaceAll("(?<=.)[A-Z]", " $0").toLowerCase(Locale.ROOT);
        }
        return message;
    }
}
