package dev.sluice;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.ExtensionTypeHeader;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageSizeException;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.core.buffer.ArrayBufferInput;
import org.msgpack.value.ValueType;

/** Turns a peer's msgpack into Java values. Every claimed length is checked before anything is allocated for it. */
final class PayloadDecoder {
    private static final byte[] EMPTY = {};
    private static final Data EMPTY_MAP = new Data(new Object[0]);
    private static final List<Object> EMPTY_LIST = Collections.emptyList();
    private static final Spares<Tools> TOOLS =
            new Spares<>(() -> new Tools(MessagePack.newDefaultUnpacker(EMPTY), new KeyCache()));

    private final MessageUnpacker in;
    private final KeyCache keys;
    private final byte[] bytes;
    private final int offset;
    private final int size;
    private final Function<Ext, Object> extensions;

    /** Items that open containers have claimed and not yet begun. Each needs a byte, so nested claims cannot overlap. */
    private long owed;

    private PayloadDecoder(Tools tools, byte[] bytes, int offset, int size, Function<Ext, Object> extensions) {
        this.in = tools.unpacker;
        this.keys = tools.keys;
        this.bytes = bytes;
        this.offset = offset;
        this.size = size;
        this.extensions = extensions;
    }

    static Data decode(byte[] bytes, int offset, int size, Function<Ext, Object> extensions) {
        DecodedSize.requireRoom(bytes, offset, size);
        Tools tools = TOOLS.take();
        MessageUnpacker in = tools.unpacker;
        try {
            in.reset(new ArrayBufferInput(bytes, offset, size));
            Data data = new PayloadDecoder(tools, bytes, offset, size, extensions).document();
            in.reset(new ArrayBufferInput(EMPTY));
            TOOLS.give(tools);
            return data;
        } catch (MessageSizeException e) {
            throw new SluiceException(
                    SluiceException.Reason.MALFORMED,
                    "malformed payload: a value claims " + e.getSize() + " bytes or items in a payload of " + size
                            + " bytes",
                    e);
        } catch (IOException | MessagePackException e) {
            throw new SluiceException(
                    SluiceException.Reason.MALFORMED,
                    "malformed payload: it is cut short or is not msgpack, near byte " + in.getTotalReadBytes() + " of "
                            + size,
                    e);
        } catch (OutOfMemoryError e) {
            // What was built is garbage by now, so the process can go on.
            throw DecodedSize.tooLarge(size, "the heap has no room for it now");
        }
    }

    private Data document() throws IOException {
        if (in.getNextFormat().getValueType() != ValueType.MAP) {
            throw malformed("it is not a map");
        }
        Data data = new Data(items(2L * in.unpackMapHeader(), true, 1));
        if (in.hasNext()) {
            throw malformed("more bytes follow the map");
        }
        return data;
    }

    private @Nullable Object value(boolean key, int depth) throws IOException {
        MessageFormat format = in.getNextFormat();
        return switch (format.getValueType()) {
            case STRING -> text(claim(in.unpackRawStringHeader()), key);
            case INTEGER -> format == MessageFormat.UINT64 ? unsigned(in.unpackBigInteger()) : (Object) in.unpackLong();
            case BOOLEAN -> in.unpackBoolean();
            case FLOAT -> format == MessageFormat.FLOAT32 ? (Object) in.unpackFloat() : (Object) in.unpackDouble();
            case BINARY -> in.readPayload(claim(in.unpackBinaryHeader()));
            case MAP -> {
                @Nullable Object[] items = items(2L * in.unpackMapHeader(), true, depth + 1);
                yield items.length == 0 ? EMPTY_MAP : new Data(items);
            }
            case ARRAY -> {
                @Nullable Object[] items = items(in.unpackArrayHeader(), false, depth + 1);
                yield items.length == 0 ? EMPTY_LIST : Collections.unmodifiableList(Arrays.asList(items));
            }
            case EXTENSION -> {
                ExtensionTypeHeader header = in.unpackExtensionTypeHeader();
                yield extensions.apply(new Ext(header.getType(), in.readPayload(claim(header.getLength()))));
            }
            case NIL -> {
                in.unpackNil();
                yield null;
            }
        };
    }

    private static Object unsigned(BigInteger number) {
        return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }

    private Object text(int length, boolean key) throws IOException {
        if (length == 0) {
            return "";
        }
        int start = offset + (int) in.getTotalReadBytes();
        in.readPayloadAsReference(length);
        String known = (key && length <= KeyCache.MAX_LENGTH) ? keys.textOf(bytes, start, length) : null;
        if (known != null) {
            return known;
        }
        String text = new String(bytes, start, length, StandardCharsets.UTF_8);
        if (text.indexOf(0xFFFD) < 0) {
            return text;
        }
        // The replacement character may be the sender's own, or may stand for invalid bytes.
        byte[] raw = Arrays.copyOfRange(bytes, start, start + length);
        return Arrays.equals(raw, text.getBytes(StandardCharsets.UTF_8)) ? text : new RawString(raw);
    }

    private @Nullable Object[] items(long count, boolean pairs, int depth) throws IOException {
        if (depth > Payload.MAX_DEPTH) {
            throw malformed("it is nested deeper than the limit of " + Payload.MAX_DEPTH + " levels");
        }
        @Nullable Object[] items = new Object[claim(count)];
        owed += count;
        for (int i = 0; i < items.length; i++) {
            owed--;
            items[i] = value(pairs && i % 2 == 0, depth);
        }
        return items;
    }

    private int claim(long length) {
        long left = size - in.getTotalReadBytes() - owed;
        if (length > left) {
            throw malformed(
                    "a value claims " + length + " bytes or items where " + Math.max(0, left) + " bytes are left");
        }
        return (int) length;
    }

    private record Tools(MessageUnpacker unpacker, KeyCache keys) {}

    private SluiceException malformed(String why) {
        return new SluiceException(
                SluiceException.Reason.MALFORMED,
                "malformed payload: " + why + ", at byte " + in.getTotalReadBytes() + " of " + size);
    }
}
