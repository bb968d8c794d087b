package dev.sluice.core.hub.store;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The start of a segment, and all of the file {@code store.id}.
 *
 * @param first the position of the segment's first event
 * @param latestBefore the latest time of any event before that, or zero
 */
record Header(Identity identity, long first, long latestBefore) {
    static final int VERSION = 1;
    static final int SIZE = 52;

    private static final long MAGIC = 0x534c_5549_4345_4c47L;

    /** The magic, the version and their checksum stay where they are in every later version. */
    private static final int PREAMBLE = 16;

    /**
     * Reads a file's header, and returns null if that is missing or damaged.
     *
     * @throws SluiceException if it is of a newer format
     */
    static @Nullable Header read(Disk.Source file, String where) throws IOException {
        ByteBuffer in = ByteBuffer.allocate(SIZE);
        file.read(in, 0);
        if (in.getLong(0) != MAGIC || !isIntact(in, PREAMBLE)) {
            return null;
        }
        int version = in.getInt(Long.BYTES);
        if (version != VERSION) {
            throw new SluiceException(
                    Reason.UNSUPPORTED,
                    where + " has format version " + Integer.toUnsignedString(version) + ", and this Sluice reads "
                            + VERSION + "; upgrade Sluice, or use another directory");
        }
        if (!isIntact(in, SIZE)) {
            return null;
        }
        in.position(PREAMBLE);
        return new Header(new Identity(in.getLong(), in.getLong()), in.getLong(), in.getLong());
    }

    ByteBuffer bytes() {
        ByteBuffer out = ByteBuffer.allocate(SIZE).putLong(MAGIC).putInt(VERSION);
        out.putInt(checksum(out, out.position()));
        out.putLong(identity.hubId()).putLong(identity.secret()).putLong(first).putLong(latestBefore);
        return out.putInt(checksum(out, out.position())).flip();
    }

    private static boolean isIntact(ByteBuffer in, int length) {
        int at = length - Integer.BYTES;
        return in.position() >= length && in.getInt(at) == checksum(in, at);
    }

    private static int checksum(ByteBuffer bytes, int length) {
        var crc = new CRC32C();
        crc.update(bytes.slice(0, length));
        return (int) crc.getValue();
    }
}
