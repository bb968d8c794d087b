package dev.sluice.salt;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Scans one frame's map as its bytes arrive, keeping the body and passing over all else. */
final class Envelope {
    /** The largest payload that is read: about the most that Salt's hubs relay. */
    static final int MAX_PAYLOAD = 100 << 20;

    /** A length beyond this means that the stream is no longer frames, so waiting for that much would leave us deaf. */
    static final long MAX_CLAIM = 1 << 30;

    private static final int MAX_BODY = MAX_PAYLOAD + (64 << 10);

    /** A larger body is kept only if the heap has this much room beside it, so that it starves no other thread. */
    private static final int HEADROOM = 4 << 20;

    private static final byte[] BODY_KEY = {'b', 'o', 'd', 'y'};

    enum Progress {
        INCOMPLETE,
        COMPLETE,
        /** It is no msgpack map, so its end cannot be found. */
        BROKEN
    }

    private final byte[] header = new byte[Token.MAX_SIZE];
    private int headerFill;

    /** Keys and values of the frame's map that have not begun; negative before its header. */
    private long fields = -1;

    /** Items of containers within the current field that have not begun. */
    private long nested;

    /** Bytes of the current value that have not arrived. They go to the target, if there is one. */
    private long pending;

    private byte @Nullable [] target;
    private byte @Nullable [] key;
    private byte @Nullable [] body;
    private String whyNoBody = "its frame has no body";

    /** Takes bytes up to the map's end. */
    Progress scan(ByteBuffer in) {
        while (fields != 0 || nested > 0 || pending > 0) {
            if (!in.hasRemaining()) {
                return Progress.INCOMPLETE;
            }
            if (pending > 0) {
                take(in);
                continue;
            }
            header[headerFill++] = in.get();
            if (headerFill == Token.size(header[0])) {
                headerFill = 0;
                if (!begin(Token.read(header, 0))) {
                    return Progress.BROKEN;
                }
            }
        }
        return Progress.COMPLETE;
    }

    /** The body of a complete frame. */
    byte @Nullable [] body() {
        return body;
    }

    String whyNoBody() {
        return whyNoBody;
    }

    private void take(ByteBuffer in) {
        int count = (int) Math.min(pending, in.remaining());
        if (target == null) {
            in.position(in.position() + count);
        } else {
            in.get(target, target.length - (int) pending, count);
        }
        pending -= count;
    }

    private boolean begin(Token token) {
        if (token.kind() == Token.Kind.INVALID || token.length() > MAX_CLAIM) {
            return false;
        }
        if (fields < 0) {
            fields = token.length();
            return token.kind() == Token.Kind.MAP;
        }
        target = null;
        if (nested > 0) {
            nested--;
        } else if (fields-- % 2 == 0) {
            key = token.isBytes() && token.length() == BODY_KEY.length ? new byte[BODY_KEY.length] : null;
            target = key;
        } else if (token.isBytes() && Arrays.equals(key, BODY_KEY)) {
            body = allocate(token.length());
            target = body;
        }
        if (token.isContainer()) {
            nested += token.length();
        } else {
            pending = token.length();
        }
        return true;
    }

    private byte @Nullable [] allocate(long size) {
        if (size > MAX_BODY) {
            whyNoBody = "it takes " + size + " bytes and the limit is 100 MiB";
            return null;
        }
        byte[] spare = null;
        try {
            spare = size > HEADROOM ? new byte[HEADROOM] : null;
            return new byte[(int) size];
        } catch (OutOfMemoryError e) {
            // One huge job return must cost a small process that event, not its bus.
            whyNoBody = "the heap has no room for its " + size + " bytes; raise -Xmx";
            return null;
        } finally {
            Reference.reachabilityFence(spare);
        }
    }
}
