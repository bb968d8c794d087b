package dev.sluice.compatibility.wire;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The release's frame types, each with its fields as {@code name:encoding}. */
enum Kind {
    HELLO(
            0x01,
            "magic:magic version:u8 role:u8 client:id epoch:u64 session:u64 settled:u64 peerTimeout:u32"
                    + " sndbuf:u32 rcvbuf:u32 backend:text name:text"),
    WELCOME(
            0x02,
            "magic:magic version:u8 epoch:u64 session:u64 maxEventSize:u32 logSize:u64 maxSubscriptions:u32"
                    + " peerTimeout:u32"),
    BYE(0x03, "code:u8 text:text"),
    PING(0x04, ""),
    PUBLISH(0x10, ""),
    SYNC(0x11, ""),
    ACK(0x12, "number:u64 last:u8"),
    REFUSED(0x13, "number:u64 code:u8 text:text"),
    SUBSCRIBE(0x20, "sub:u32 start:u8 epoch:u64 position:u64 count:u64 credit:u64 hold:u64 patterns:texts"),
    SUBSCRIBED(0x21, "sub:u32 position:u64 gap:u8"),
    REJECTED(0x22, "sub:u32 code:u8 text:text"),
    UNSUBSCRIBE(0x23, "sub:u32"),
    RESUMED(0x24, ""),
    DELIVER(0x25, "sub:u32"),
    MARK(0x26, "sub:u32 position:u64 probe:u8"),
    GAP(0x27, "sub:u32 position:u64 count:u64"),
    PROGRESS(0x28, "sub:u32 position:u64 count:u64 credit:u64 queued:u64 time:u64 publishes:u8"),
    THROTTLE(0x29, "number:u32"),
    JAMMED(0x2A, "sub:u32"),
    ASK_STATUS(0x30, ""),
    STATUS(0x31, "last:u8");

    /** A receiver skips unknown types from here up. */
    static final int FIRST_OPTIONAL = 0x80;

    final int code;
    private final String layout;

    Kind(int code, String layout) {
        this.code = code;
        this.layout = layout;
    }

    static Optional<Kind> of(int code) {
        return Arrays.stream(values()).filter(kind -> kind.code == code).findFirst();
    }

    List<Field> fields() {
        return Arrays.stream(layout.split(" ", -1))
                .filter(field -> !field.isEmpty())
                .map(Field::parse)
                .toList();
    }

    /** Whether its frames carry a stream of events, which they may cut anywhere. */
    boolean carriesEvents() {
        return this == PUBLISH || this == DELIVER;
    }

    /** The most that the release takes for a frame's type and body. */
    int maxLength() {
        return carriesEvents() ? 65_536 : this == HELLO || this == WELCOME ? 1024 : 16_384;
    }
}
