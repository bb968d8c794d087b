package dev.sluice.unix;

import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who may connect to one socket.
 *
 * @param mode its permission bits
 * @param group its group, or null to leave the one that it is made with
 */
record SocketAccess(int mode, @Nullable GroupPrincipal group) {
    static SocketAccess of(Settings settings, Role role) {
        String mode = settings.text(role + "Mode").orElse("0600");
        if (!mode.matches("0?[0-7]{3}")) {
            throw new IllegalArgumentException(
                    role + "Mode is " + Secrets.quoteValue(mode, List.of()) + " but must be octal, like 0600 or 0660");
        }
        return new SocketAccess(
                Integer.parseInt(mode, 8),
                settings.text(role + "Group").map(name -> lookUp(role, name)).orElse(null));
    }

    void applyTo(Path socket) throws IOException {
        if (group != null) {
            Files.getFileAttributeView(socket, PosixFileAttributeView.class).setGroup(group);
        }
        Files.setAttribute(socket, "unix:mode", mode);
    }

    private static GroupPrincipal lookUp(Role role, String name) {
        try {
            return FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByGroupName(name);
        } catch (IOException repeatsTheName) {
            throw new IllegalArgumentException(role + "Group is " + Secrets.quoteName(name, List.of())
                    + " but there is no such group; give a group's name or number");
        }
    }
}
