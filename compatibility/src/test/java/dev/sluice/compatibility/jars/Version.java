package dev.sluice.compatibility.jars;

import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.File;
import java.util.List;

/** The jars that a child process runs on. */
enum Version {
    RELEASE,
    TODAY;

    /** Names a directory with the release's jars and their dependencies. */
    static final String PROPERTY = "release.jars";

    Child start(Rig rig, Class<?> main, String... arguments) {
        return Child.start(
                rig, Child.java(this == TODAY ? List.of() : List.of("-cp", releaseClassPath()), main, arguments));
    }

    /** The release's jars, then these tests and their libraries without today's modules. */
    private static String releaseClassPath() {
        var path = new StringBuilder(System.getProperty(PROPERTY) + File.separator + "*");
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.matches(".*/transport-[a-z]+/target/[^/]+")) {
                path.append(File.pathSeparator).append(entry);
            }
        }
        return path.toString();
    }
}
