package dev.sluice.cli.io;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines of Unicode text that end in LF, CRLF or CR. Unlike {@code BufferedReader} it bounds a line, and gives out
 * every good line before it reports a bad byte.
 */
public final class LineReader {
    static final char BYTE_ORDER_MARK = 0xFEFF;

    private static final int START_BYTES = 4;

    /** Room for the largest event in base64, unless the heap is too small for the copies that parsing makes. */
    private static final int MAX_CHARS =
            (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final InputStream in;
    private final Runnable beforeWaiting;
    private final int maxChars;
    private final ByteBuffer bytes = ByteBuffer.allocate(64 * 1024).flip();
    private final CharBuffer chars = CharBuffer.allocate(64 * 1024).flip();
    private @Nullable CharsetDecoder decoder;
    private boolean ended;
    private boolean afterCarriageReturn;
    private boolean withinLongLine;
    private boolean undecodable;
    private long number;
    private long bytesRead;

    /** Takes the input, and what to do before a read that may block. */
    public LineReader(InputStream in, Runnable beforeWaiting) {
        this(in, beforeWaiting, MAX_CHARS);
    }

    LineReader(InputStream in, Runnable beforeWaiting, int maxChars) {
        this.in = in;
        this.beforeWaiting = beforeWaiting;
        this.maxChars = maxChars;
    }

    /** Reads a whole text, within the limit for one line. */
    public static String readAll(InputStream in) throws IOException {
        var lines = new LineReader(in, () -> {});
        var text = new StringBuilder();
        for (String line = lines.next(); line != null; line = lines.next()) {
            lines.checkLength(text.append(line).append('\n'));
        }
        return text.toString();
    }

    /**
     * The next line without its ending, or null after the last.
     *
     * @throws IllegalArgumentException if it is too long, or is not valid in the input's encoding
     */
    public @Nullable String next() throws IOException {
        number++;
        var line = new StringBuilder();
        while (chars.hasRemaining() || decodeMore()) {
            char[] array = chars.array();
            int start = chars.position();
            if (afterCarriageReturn && array[start] == '\n') {
                start++;
            }
            int end = start;
            while (end < chars.limit() && array[end] != '\n' && array[end] != '\r') {
                end++;
            }
            boolean complete = end < chars.limit();
            afterCarriageReturn = complete && array[end] == '\r';
            chars.position(complete ? end + 1 : end);
            boolean discards = withinLongLine;
            withinLongLine = !complete && (discards || line.length() + end - start > maxChars);
            if (!discards) {
                checkLength(line.append(array, start, end - start));
                if (complete) {
                    return withoutMark(line);
                }
            }
        }
        return line.isEmpty() ? null : withoutMark(line);
    }

    /** Whether {@link #next} may be called again after a failure. It then passes over the rest of a line that was too long. */
    public boolean canGoOn() {
        return !undecodable;
    }

    /** The number of the line last asked for, from 1. */
    public long number() {
        return number;
    }

    /** How many bytes have been taken from the input. */
    public long bytesRead() {
        return bytesRead;
    }

    /** Any line may have a mark, since files get concatenated. */
    private static String withoutMark(StringBuilder line) {
        return !line.isEmpty() && line.charAt(0) == BYTE_ORDER_MARK ? line.substring(1) : line.toString();
    }

    private void checkLength(StringBuilder text) {
        if (text.length() > maxChars) {
            throw new IllegalArgumentException("the text is over the limit of " + maxChars
                    + " characters; split it into events, or raise the heap with SLUICE_JAVA_OPTS=-Xmx2g");
        }
    }

    private boolean decodeMore() throws IOException {
        CharsetDecoder text = decoder();
        while (true) {
            CoderResult result = text.decode(bytes, chars.clear(), ended);
            if (chars.flip().hasRemaining()) {
                return true;
            }
            if (result.isError()) {
                undecodable = true;
                throw new IllegalArgumentException(
                        "the byte 0x%02X is not valid %s here; save the file as UTF-8, or convert it with iconv"
                                .formatted(bytes.get(bytes.position()), text.charset()));
            }
            if (ended) {
                return false;
            }
            readMore();
        }
    }

    private CharsetDecoder decoder() throws IOException {
        if (decoder == null) {
            while (bytes.remaining() < START_BYTES && !ended) {
                readMore();
            }
            decoder = encoding().newDecoder();
        }
        return decoder;
    }

    /** Jackson tells the encoding of JSON from its start. Spaces fill up an input that is shorter than that. */
    private Charset encoding() throws IOException {
        byte[] start = {' ', ' ', ' ', ' '};
        bytes.get(0, start, 0, Math.min(START_BYTES, bytes.remaining()));
        var context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false);
        try {
            return Charset.forName(new ByteSourceJsonBootstrapper(context, start, 0, START_BYTES)
                    .detectEncoding()
                    .getJavaName());
        } catch (CharConversionException e) {
            undecodable = true;
            throw new IllegalArgumentException(
                    "the input is not UTF-8, UTF-16 or UTF-32; save the file as UTF-8, or convert it with iconv", e);
        }
    }

    private void readMore() throws IOException {
        if (in.available() == 0) {
            beforeWaiting.run();
        }
        bytes.compact();
        int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
        ended = count < 0;
        bytesRead += Math.max(0, count);
        bytes.position(bytes.position() + Math.max(0, count)).flip();
    }
}
