package dev.sluice.nats;

/**
 * Writes {@code ?} over the bytes of incoming headers that jnats cannot read. Other NATS clients send UTF-8 there, and one
 * such message would end jnats's reader without a word, on every attempt to get past it. Owned by the reading thread.
 */
final class HeaderFilter {
    private static final int LINE_END = 2;

    private int lineLength;
    private int operation;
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
                headerLeft--;
                bytes[at] = readable(bytes[at]);
                at++;
            } else if (bodyLeft > 0) {
                int skipped = (int) Math.min(bodyLeft, end - at);
                bodyLeft -= skipped;
                at += skipped;
            } else {
                readLine(bytes[at++]);
            }
        }
    }

    private byte readable(byte b) {
        boolean unreadable = b < 0 || (inName && b != '\r' && (b <= ' ' || b == 0x7F));
        inName = b == '\n' || (inName && b != ':' && b != '\r');
        return unreadable ? (byte) '?' : b;
    }

    /** {@code MSG} ends with the size of its body, and {@code HMSG} with that of its headers and then that of both. */
    private void readLine(byte b) {
        operation = lineLength++ == 0 ? b : operation;
        if (b == ' ') {
            previousNumber = number;
            number = 0;
        } else if (b >= '0' && b <= '9') {
            number = number * 10 + (b - '0');
        } else if (b == '\n') {
            headerLeft = operation == 'H' ? previousNumber : 0;
            bodyLeft = operation == 'H' || operation == 'M' ? number - headerLeft + LINE_END : 0;
            lineLength = 0;
            inName = false;
        }
    }
}
