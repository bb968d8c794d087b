package dev.sluice.cli.demo;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The demo's work: reading and hashing pieces of a file. */
final class Blocks {
    private static final int SIZE = 32 << 10;

    private Blocks() {}

    static byte[] read(Path file, long position, int length) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file);
                InputStream in = Channels.newInputStream(channel.position(position))) {
            return in.readNBytes(length);
        }
    }

    static byte[] hash(Path file, long block) throws IOException {
        try {
            return MessageDigest.getInstance("SHA-256").digest(read(file, block * SIZE, SIZE));
        } catch (NoSuchAlgorithmException everyJavaHasIt) {
            throw new IllegalStateException(everyJavaHasIt);
        }
    }
}
