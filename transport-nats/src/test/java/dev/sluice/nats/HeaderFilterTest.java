package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeaderFilterTest {
    @Test
    void onlyHeadersChangeWhereverTheReadsEnd() {
        String expected = conversation("NATS/1.0\r\nk?y?: caf? 1:2\r\n\r\n");

        for (int size = 1; size <= expected.length(); size++) {
            byte[] bytes =
                    conversation("NATS/1.0\r\nk y\u00e9: caf\u00e9 1:2\r\n\r\n").getBytes(ISO_8859_1);
            var filter = new HeaderFilter();
            for (int at = 0; at < bytes.length; at += size) {
                filter.filter(bytes, at, Math.min(size, bytes.length - at));
            }

            assertThat(new String(bytes, ISO_8859_1))
                    .as("in reads of %d bytes", size)
                    .isEqualTo(expected);
        }
    }

    private static String conversation(String headers) {
        String body = "HMSG a 1 9 9\r\n\u00e9\u00e9";
        String message = "HMSG 7up.\u00e9 12 reply.3 " + headers.length() + " " + (headers.length() + body.length())
                + "\r\n" + headers + body + "\r\n";
        return "INFO {\"max_payload\": 5}\r\nMSG a.1 2 " + body.length() + "\r\n" + body + "\r\n" + message + "PING\r\n"
                + message;
    }
}
