package dev.sluice.core.session;

import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts one subscription's bytes into arrays of whole events, wherever frames and reads end. It belongs to the reader loop. */
final class EventDecoder {
    private final ByteBuffer lengths = ByteBuffer.allocate(Long.BYTES);
    private final Sink sink;

    /** The event that has not arrived whole yet, or only its header if there is no room for it. */
    private byte @Nullable [] partial;

    private int size;
    private int filled;

    EventDecoder(Sink sink) {
        this.sink = sink;
    }

    void read(ByteBuffer in, int maxEventSize) {
        while (in.hasRemaining()) {
            if (partial != null) {
                fill(partial, in);
            } else if (lengths.position() == 0 && in.remaining() >= Long.BYTES) {
                if (!takeWhole(in, maxEventSize)) {
                    begin(Envelope.checkedSize(in, in.position(), maxEventSize));
                }
            } else if (!lengths.put(in.get()).hasRemaining()) {
                fill(begin(Envelope.checkedSize(lengths, 0, maxEventSize)), lengths.flip());
                lengths.clear();
            }
        }
    }

    /** Forgets the event that has not arrived whole, and returns how many of its bytes had come. */
    int abandon() {
        int arrived = partial != null ? filled : lengths.position();
        partial = null;
        lengths.clear();
        return arrived;
    }

    private byte[] begin(int eventSize) {
        size = eventSize;
        filled = 0;
        try {
            partial = new byte[eventSize];
        } catch (OutOfMemoryError noRoom) {
            if (eventSize <= EventBatch.MAX_SHARED_BYTES) {
                throw noRoom;
            }
            partial = new byte[Envelope.HEADER];
        }
        return partial;
    }

    private void fill(byte[] event, ByteBuffer in) {
        int step = Math.min(size - filled, in.remaining());
        if (filled < event.length) {
            in.get(in.position(), event, filled, Math.min(step, event.length - filled));
        }
        in.position(in.position() + step);
        filled += step;
        if (filled == size) {
            partial = null;
            long end = ReceivedEvent.longAt(event, Envelope.END);
            if (event.length == size) {
                sink.onEvents(event, 1, end);
            } else {
                sink.onNoRoom(size, end);
            }
        }
    }

    /** Takes the small events that are here whole, if there are any, as one batch. */
    private boolean takeWhole(ByteBuffer in, int maxEventSize) {
        int first = in.position();
        int stop = Math.min(in.limit(), first + EventBatch.MAX_SHARED_BYTES);
        int events = 0;
        int last = first;
        int end = first;
        while (stop - end >= Long.BYTES) {
            int next = Envelope.checkedSize(in, end, maxEventSize);
            if (next > stop - end) {
                break;
            }
            events++;
            last = end;
            end += next;
        }
        if (events > 0) {
            byte[] bytes = new byte[end - first];
            in.get(bytes);
            sink.onEvents(bytes, events, ReceivedEvent.longAt(bytes, last - first + Envelope.END));
        }
        return events > 0;
    }

    /** Takes what is decoded, with the log position just after it. */
    interface Sink {
        void onEvents(byte[] bytes, int events, long end);

        /** An event of this size was passed over, because the heap has no room for it. */
        void onNoRoom(int size, long end);
    }
}
