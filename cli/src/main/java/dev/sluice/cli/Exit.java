package dev.sluice.cli;

/** The exit codes. */
final class Exit {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int INCOMPLETE = 3;

    /** A signal ended the command. The JVM puts 128 plus the real signal's number in its place. */
    static final int SIGNALLED = 130;

    /** What a shell reports for a tool that SIGPIPE ended. */
    static final int READER_LEFT = 141;

    private Exit() {}
}
