package dev.sluice.bench.jmh;

import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The events of a workload. They carry a mark that goes round, so that a receiver sees one missing or repeated.
 *
 * @param size the encoded size of each payload
 * @param source publishes them
 * @param markReaders makes each receiver's own way of reading the mark
 */
public record Load(int size, Source source, Supplier<ToIntFunction<Payload>> markReaders) {
    static final int MARKS = 3;

    /** Publishes a load's events. */
    @FunctionalInterface
    public interface Source {
        /** Publishes the one with this mark. */
        void publish(Contender contender, String tag, int mark) throws IOException;
    }

    /** Payloads of exactly this size, encoded beforehand and never decoded. */
    static Load encoded(int size) {
        byte[][] payloads =
                IntStream.range(0, MARKS).mapToObj(mark -> payload(size, mark)).toArray(byte[][]::new);
        return new Load(size, (contender, tag, mark) -> contender.publish(tag, payloads[mark]), Load::lastByteReader);
    }

    /** A map of eight keys, encoded for each publish and decoded by each receiver. */
    static Load maps() {
        List<Map<String, Object>> maps =
                IntStream.range(0, MARKS).mapToObj(Load::jobResult).toList();
        return new Load(
                Payload.of(maps.get(0)).size(),
                (contender, tag, mark) -> contender.publish(tag, maps.get(mark)),
                () -> payload -> (int) payload.data().getLong("retcode"));
    }

    /** A msgpack map of exactly this size: one key, whose value is random bytes that end in the mark. */
    public static byte[] payload(int size, int mark) {
        byte[] header = {(byte) 0x81, (byte) 0xa1, 'b', (byte) 0xc6};
        int length = size - header.length - Integer.BYTES;
        if (length < 1) {
            throw new IllegalArgumentException("a payload of " + size + " bytes has no room for a mark; use 9 or more");
        }
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        ByteBuffer.wrap(bytes).put(header).putInt(length).put(size - 1, (byte) mark);
        return bytes;
    }

    private static ToIntFunction<Payload> lastByteReader() {
        ByteBuffer last = ByteBuffer.allocate(1);
        return payload -> {
            payload.copyTo(payload.size() - 1, 1, last.clear());
            return last.get(0);
        };
    }

    private static Map<String, Object> jobResult(int mark) {
        Map<String, Object> map = new LinkedHashMap<>();
        map.put("id", "agent-00042");
        map.put("jid", "20260101120000123456");
        map.put("fun", "service.restart");
        map.put("retcode", mark);
        map.put("success", true);
        map.put("duration", 12.75);
        map.put("pid", 48_213);
        map.put("return", "nginx is running");
        return map;
    }
}
