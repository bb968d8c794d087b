package dev.sluice.core.hub.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** A store's directory. It is an interface so that tests can cut the power and fail any call. */
public interface Disk {
    /** Where it is, for people. */
    String describe();

    /** The names of its files, or none if it does not exist yet. */
    List<String> list() throws IOException;

    /**
     * Creates the directory if need be, makes it private, and locks it.
     *
     * @throws SluiceException if it is read-only or another hub has it
     */
    void lock() throws IOException;

    /** Gives up the lock, if it is held. */
    void unlock() throws IOException;

    /** Opens a file for reading. */
    Source read(String name) throws IOException;

    /** Opens a file for reading and writing, and creates it if need be. */
    File write(String name) throws IOException;

    /** Renames a file atomically, replacing any that has the new name. */
    void rename(String from, String to) throws IOException;

    /** Deletes a file, if it exists. */
    void delete(String name) throws IOException;

    /** Makes new, renamed and deleted names durable. The lock must be held. */
    void sync() throws IOException;

    /** A file that is open for reading. */
    interface Source extends Closeable {
        /** Its length. */
        long size() throws IOException;

        /** Reads until the buffer is full or the file ends. */
        void read(ByteBuffer target, long offset) throws IOException;
    }

    /** A file that is open for writing too. */
    interface File extends Source {
        /** Writes all the bytes. After a failure, any part of them may be in the file. */
        void write(ByteBuffer source, long offset) throws IOException;

        /** Cuts it to a length. */
        void truncate(long size) throws IOException;

        /** Makes its bytes and its length durable. */
        void sync() throws IOException;
    }
}
