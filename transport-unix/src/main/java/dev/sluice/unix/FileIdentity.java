package dev.sluice.unix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * Tells a file from another that took its name. The inode is enough while the file is open or listening. Otherwise its
 * number may be used again at once, so the time goes with it.
 */
record FileIdentity(Object inode, FileTime modified) {
    /** That of the file itself, not of what it links to, or null if there is none. */
    static @Nullable FileIdentity of(Path file) throws IOException {
        try {
            BasicFileAttributes attributes =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return new FileIdentity(attributes.fileKey(), attributes.lastModifiedTime());
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Deletes the file of that name if it is still this one. */
    void delete(Path file) throws IOException {
        if (equals(of(file))) {
            Files.deleteIfExists(file);
        }
    }
}
