package dev.sluice.tls;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PEM file named by a setting. Every fault is an {@link IllegalArgumentException} that names both. */
public record PemFile(String setting, String path) {
    private static final int MAX_BYTES = 4 << 20;
    private static final Pattern COMMENT = Pattern.compile("(?m)^[^\\p{Graph}\\r\\n]*+#.*");
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]++)-----((?:[^-]++|-(?!----))*+)-----END \\1-----");
    private static final Pattern STRAY_MARKER = Pattern.compile("--(?:BEGIN|END) |BEGIN X509 CRL");
    private static final Pattern BINARY = Pattern.compile("[\\x01-\\x08]|\\x00\\p{Graph}");

    /** Reads the file's blocks, in order. What could be a block and is not whole is a fault, since it may be a CRL. */
    List<PemBlock> read() {
        String text = COMMENT.matcher(text()).replaceAll("");
        String between = BLOCK.matcher(text).replaceAll("\n");
        if (BINARY.matcher(between).find()) {
            throw invalid(
                    "has binary data, such as DER, PKCS #12 or UTF-16; it must be in PEM form, saved as ASCII or UTF-8",
                    null);
        }
        if (STRAY_MARKER.matcher(between).find()) {
            throw invalid("has a block whose -----BEGIN or -----END line is missing or damaged; copy it again", null);
        }
        return BLOCK.matcher(text)
                .results()
                .map(block -> new PemBlock(this, block.group(1), block.group(2)))
                .toList();
    }

    /** Those of its blocks whose label ends with the kind; at least one. */
    List<PemBlock> require(String kind, List<PemBlock> blocks) {
        List<PemBlock> found = blocks.stream().filter(block -> block.is(kind)).toList();
        if (found.isEmpty()) {
            throw invalid("has no -----BEGIN " + kind + "----- block; it must be in PEM form", null);
        }
        return found;
    }

    IllegalArgumentException invalid(String problem, @Nullable Exception cause) {
        return new IllegalArgumentException(this + " " + problem, cause);
    }

    @Override
    public String toString() {
        return "the " + setting + " file " + Secrets.quotePath(path);
    }

    private String text() {
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw invalid("is over the limit of " + MAX_BYTES + " bytes; check the path", null);
            }
            return new String(bytes, StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException e) {
            throw unreadable("is missing; check the path");
        } catch (AccessDeniedException e) {
            throw unreadable("may not be read by this user; check its owner and mode");
        } catch (FileSystemException e) {
            throw unreadable("cannot be read: " + e.getReason());
        } catch (InvalidPathException e) {
            throw unreadable("cannot be read: " + e.getReason());
        } catch (IOException e) {
            throw unreadable("cannot be read: " + Text.escape(String.valueOf(e.getMessage())));
        }
    }

    private Unreadable unreadable(String problem) {
        boolean pasted = path.contains("--BEGIN");
        return new Unreadable(
                this + " " + (pasted ? "is PEM text; save it in a file, and give that file's path" : problem));
    }

    /** A fault that can pass while the file stays as it is. It has no cause, whose message would repeat the path. */
    public static final class Unreadable extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private Unreadable(String message) {
            super(message);
        }
    }
}
