package dev.sluice.unix;

import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A process that file modes apply to. They do not apply to root, so under root it runs as {@code nobody}. Otherwise it
 * runs as the test's own user, and is shut out by taking the owner's permissions away.
 */
record Outsider(Child process, String user, String group, boolean isOwner) {
    static Outsider start(Rig rig) throws IOException {
        if (!id(rig, "-u").equals("0")) {
            return new Outsider(Child.start(rig, VisitorProgram.class), id(rig, "-un"), id(rig, "-gn"), true);
        }
        String group = id(rig, "-gn", "nobody");
        var command = new ArrayList<>(List.of("setpriv", "--reuid=nobody", "--regid=" + group, "--clear-groups"));
        command.addAll(Child.java(List.of("-cp", publicClassPath(rig.directory())), VisitorProgram.class));
        return new Outsider(Child.start(rig, command), "nobody", group, false);
    }

    static void chmod(Path file, String permissions) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    }

    /** A socket mode that shuts it out. */
    String forbiddingMode() {
        return isOwner ? "0400" : "0600";
    }

    /** See {@link VisitorProgram}. */
    String visit(String address, String steps) throws IOException {
        process.tell(address + " " + steps);
        return process.line();
    }

    private static String id(Rig rig, String... arguments) {
        return Child.start(
                        rig,
                        Stream.concat(Stream.of("id"), Stream.of(arguments)).toList())
                .line();
    }

    /** The class path is likely to lie in root's home, so the outsider gets a copy. */
    private static String publicClassPath(Path directory) throws IOException {
        chmod(directory, "rwxr-xr-x");
        List<String> copies = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path source = Path.of(entry);
            if (entry.isEmpty() || !Files.exists(source)) {
                continue;
            }
            Path copy = directory.resolve(copies.size() + "-" + source.getFileName());
            try (Stream<Path> files = Files.walk(source)) {
                for (Path file : files.toList()) {
                    chmod(Files.copy(file, copy.resolve(source.relativize(file))), "rwxr-xr-x");
                }
            }
            copies.add(copy.toString());
        }
        return String.join(File.pathSeparator, copies);
    }
}
