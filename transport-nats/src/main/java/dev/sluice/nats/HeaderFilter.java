package dev.sluice.nats;

/**
 * Writes {@code ?} over the bytes of incoming headers that jnats cannot read. Other NATS clients send UTF-8 there, and one
 * such message would end jnats's reader without a word, on every attempt to get past it. Owned by the reading thread.
 */
final class HeaderFilter {
    private static final int LINE_END = 2;

    /** The first byte of the line that is being read, or zero between lines. */
    private byte operation;

    private long previousNumber;
    private long number;
    private long headerLeft;
    private long bodyLeft;
    private boolean inName;

    /** Takes the next bytes from the server, in place. */
    void filter(byte[] bytes, int offset, int length) {
        int at = offset;
        int end = offset + length;
        while (at < end) {
            if (headerLeft > 0) {
                int count = (int) Math.min(headerLeft, end - at);
                makeReadable(bytes, at, at + count);
                headerLeft -= count;
                at += count;
            } else if (bodyLeft > 0) {
                int count = (int) Math.min(bodyLeft, end - at);
                bodyLeft -= count;
                at += count;
            } else {
                at = readLine(bytes, at, end);
            }
        }
    }

    private void makeReadable(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            if (b <= ' ' || b == ':' || b == 0x7F) {
                if (b < 0 || (inName && b != '\r' && b != ':')) {
                    bytes[at] = '?';
                }
                inName = b == '\n' || (inName && b != ':' && b != '\r');
            }
        }
    }

    /**
     * Reads up to the end of a line, and returns where it has stopped. {@code MSG} ends with the size of its body, and
     * {@code HMSG} with that of its headers and then that of both.
     */
    private int readLine(byte[] bytes, int from, int end) {
        operation = operation == 0 ? bytes[from] : operation;
        int word = from;
        for (int at = from; at < end; at++) {
            if (bytes[at] > ' ') {
                continue;
            }
            addDigits(bytes, word, at);
            word = at + 1;
            if (bytes[at] == ' ') {
                previousNumber = number;
                number = 0;
            } else if (bytes[at] == '\n') {
                headerLeft = operation == 'H' ? previousNumber : 0;
                bodyLeft = operation == 'H' || operation == 'M' ? number - headerLeft + LINE_END : 0;
                operation = 0;
                inName = false;
                return word;
            }
        }
        addDigits(bytes, word, end);
        return end;
    }

    /** Only a word that is all digits matters, so it stops at the first other byte. */
    private void addDigits(byte[] bytes, int from, int to) {
        for (int at = from; at < to && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            number = number * 10 + (bytes[at] - '0');
        }
    }
}
