package dev.sluice.core.hub.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class StreakTest {
    private static final int BLOCK = 4096;

    private final EventLog log =
            new EventLog(64 * BLOCK, 0, size -> new Memory.Block(ByteBuffer.allocate(size), () -> {}));
    private long head;

    @Test
    void endsBeforeTheFirstTagThatStartsOtherwiseWhoeverSentThem() {
        append("web01", "job/1", 10);
        append("database", "job/22/ret", 20);
        long other = append("web01", "log/3", 40);
        append("web01", "job/4", 80);

        Streak streak = collect(head);

        assertThat(streak.events).isEqualTo(2);
        assertThat(streak.payloadBytes).isEqualTo(30);
        assertThat(streak.end).isEqualTo(other);
    }

    @Test
    void takesNoEventFromTheStopOn() {
        append("web01", "job/1", 10);
        long stop = append("web01", "job/2", 10);

        assertThat(collect(stop).end).isEqualTo(stop);
    }

    @Test
    void takesNoEventThatStartsInTheNextBlock() {
        append("web01", "job/1", 10);
        append("web01", "job/2", BLOCK);
        long inNextBlock = append("web01", "job/3", 10);

        assertThat(collect(head).end).isEqualTo(inNextBlock);
    }

    private Streak collect(long stop) {
        var reader = new LogReader(log);
        reader.load(0);
        var alike = new TagStart();
        alike.keep(reader, "job/".length());
        var streak = new Streak(log);
        streak.collect(0, stop, alike);
        return streak;
    }

    /** Returns where the event starts. */
    private long append(String sender, String tag, int payloadLength) {
        int start = (int) head;
        head += Envelope.HEADER + sender.length() + tag.length() + payloadLength;
        Envelope.putHeader(log.page(0), start, payloadLength, tag.length(), sender.length(), head, 0);
        log.page(0).put(start + Envelope.HEADER, (sender + tag).getBytes(UTF_8));
        return start;
    }
}
