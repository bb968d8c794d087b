package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Sender;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import io.nats.client.JetStream;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** A client that knows nothing of Sluice shares the stream. */
class PlainClientTest extends WithServer {
    @Test
    void itReadsWhatWePublish() throws Exception {
        server.start("");
        Await.result(rig.bus("stream=fleet")
                .publishWithReceipt("job/1/ret", Payloads.numbered(7), Map.of("traceparent", "00-4bf9-01")));

        Message message = plainClient().jetStream().subscribe("fleet.job.*.ret").nextMessage(Await.PATIENCE);

        assertThat(message.getSubject()).isEqualTo("fleet.job.1.ret");
        assertThat(message.getData()).isEqualTo(Payloads.numbered(7).toByteArray());
        assertThat(message.getHeaders().getFirst("traceparent")).isEqualTo("00-4bf9-01");
    }

    @Test
    void weReadWhatItPublishesAndABadMessageFailsAlone() throws Exception {
        server.start("");
        Inbox inbox = rig.bus().inbox("job/*");
        JetStream plain = plainClient().jetStream();

        plain.publish("sluice.job.text", "{\"json\": true}".getBytes(UTF_8));
        plain.publish("sluice.job.%00", Payloads.numbered(0).toByteArray());
        plain.publish(
                "sluice.job.1",
                new Headers().put("load", "100%25").put("Nats-Msg-Id", "1"),
                Payloads.numbered(1).toByteArray());

        Expect.failure(Reason.MALFORMED, Await.event(inbox)::data);
        assertThat(next(inbox)).isEqualTo(new Gap(Gap.Cause.UNREADABLE, OptionalLong.empty()));
        Event event = Await.event(inbox);
        assertThat(event.tag()).isEqualTo("job/1");
        assertThat(Payloads.numberOf(event)).isEqualTo(1);
        assertThat(event.headers()).isEqualTo(Map.of("load", "100%25"));
        assertThat(event.sender()).isEqualTo(new Sender(Sender.Proof.NONE, "", ""));
    }

    @Test
    void aHeaderThatJnatsCannotReadStopsNoSubscription() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        byte[] headers = "NATS/1.0\r\ncity: K\u00f6ln\r\n\r\n".getBytes(UTF_8);
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.address()).getPort())) {
            var out = new ByteArrayOutputStream();
            out.writeBytes(("CONNECT {\"headers\":true,\"verbose\":false}\r\nHPUB sluice.a " + headers.length + " "
                            + (headers.length + 1) + "\r\n")
                    .getBytes(UTF_8));
            out.writeBytes(headers);
            out.writeBytes(new byte[] {(byte) 0x80, '\r', '\n'});
            out.writeTo(socket.getOutputStream());

            assertThat(Await.event(inbox).tag()).isEqualTo("a");
        }
        bus.publish("b", Map.of());
        assertThat(Await.event(inbox).tag()).isEqualTo("b");
    }

    @Test
    void usersTextNeverInstructsTheServer() {
        server.start("");
        Bus bus = rig.bus("name=Nats-Rollup: all");
        Inbox inbox = bus.inbox("*");
        var headers = Map.of("Nats-Msg-Id", "same", "note", " Nats-Expected-Stream: other ");

        bus.publish("a", Payloads.numbered(0), headers);
        bus.publish("a", Payloads.numbered(1), headers);
        bus.flush();

        assertThat(List.of(Await.event(inbox), Await.event(inbox)))
                .allMatch(event -> event.headers().equals(headers))
                .allMatch(event -> event.sender().claimedName().equals("Nats-Rollup: all"));
    }
}
