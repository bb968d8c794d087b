package dev.sluice.tcp;

import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.current;
import static dev.sluice.tcp.Authority.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.syntax.Settings;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.OpenSslEngine;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** netty-tcnative serves where it can, and every key that works without it still works. */
class NativeTlsTest implements OverTls {
    private static final HostPort ADDRESS = new HostPort("tls", "127.0.0.1", 7400);

    @ParameterizedTest
    @CsvSource({"rsa2048,ecp384", "ed25519,ecp256", "ecp256,ed25519", "ecp521,ecp256", "ecp256,ecp521"})
    void everyKindOfKeyConnectsAtTheFirstAttempt(String hubKey, String clientKey, Rig rig) throws Exception {
        rig.bind(rig.address(), patient(member("hub", hubKey)));
        Bus bus = rig.connect(rig.address(), patient(member("web1", clientKey)));
        Inbox inbox = bus.inbox("*");
        Payload payload = Payloads.sized(1, 100_000);

        bus.publish("a", payload);

        assertThat(Await.event(inbox))
                .returns(payload, event -> event.payload())
                .returns("web1", event -> event.sender().identity());
    }

    @ParameterizedTest
    @CsvSource({"ecp256,true", "ed25519,false"})
    void bothSidesAreNativeIfTheKeysFitAndWhatTheHubWritesEarlyIsEncrypted(String clientKey, boolean expected)
            throws Exception {
        EmbeddedChannel hub = secured(Tls.forHub(ADDRESS, settings(FLEET.member("hub")), Options.defaults()));
        EmbeddedChannel client =
                secured(Tls.forClient(ADDRESS, settings(member("web1", clientKey)), Options.defaults()));

        var written = hub.writeAndFlush(Unpooled.copiedBuffer("early", StandardCharsets.UTF_8));
        assertThat(hub.outboundMessages()).isEmpty();
        for (int round = 0; round < 4; round++) {
            pass(client, hub);
            pass(hub, client);
        }

        assertThat(written.isSuccess()).isTrue();
        assertThat(client.<ByteBuf>readInbound())
                .returns("early", bytes -> bytes.toString(StandardCharsets.UTF_8))
                .returns(true, ByteBuf::release);
        for (EmbeddedChannel side : new EmbeddedChannel[] {hub, client}) {
            assertThat(side.pipeline().get(TlsHandler.class).engine() instanceof OpenSslEngine)
                    .isEqualTo(expected);
            side.finishAndReleaseAll();
        }
    }

    @Test
    void aHelloThatResumesASessionOrIsCutShortIsLeftToTheJdk() {
        ByteBuf offer = Unpooled.buffer().writeShort(16).writeShort(NativeTls.OFFER.length());
        offer.writeCharSequence(NativeTls.OFFER, StandardCharsets.US_ASCII);

        assertThat(EngineChoice.allowsNative(hello(offer))).isTrue();
        assertThat(EngineChoice.allowsNative(hello(offer).writerIndex(45))).isFalse();
        assertThat(EngineChoice.allowsNative(hello(offer.writeShort(41).writeShort(0))))
                .isFalse();
    }

    private static ByteBuf hello(ByteBuf extensions) {
        return Unpooled.buffer()
                .writeZero(38)
                .writeShort(extensions.readableBytes())
                .writeBytes(extensions.duplicate());
    }

    private static Settings settings(Options options) {
        return new Settings(options.settings());
    }

    private static EmbeddedChannel secured(Tls tls) throws Exception {
        var channel = new EmbeddedChannel(false, false);
        tls.secure(channel, task -> channel.eventLoop().execute(task), true);
        channel.register();
        return channel;
    }

    private static void pass(EmbeddedChannel from, EmbeddedChannel to) {
        from.runPendingTasks();
        for (ByteBuf bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            if (bytes.isReadable()) {
                to.writeInbound(bytes);
            } else {
                bytes.release();
            }
        }
    }

    private static Options member(String name, String algorithm) throws Exception {
        if (!algorithm.equals("ecp521")) {
            return files(
                    FLEET.issue(name, request -> request.algorithm(CertificateBuilder.Algorithm.valueOf(algorithm))));
        }
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(521);
        KeyPair keys = generator.generateKeyPair();
        X509Bundle signed =
                FLEET.sign(current(name).addSanIpAddress("127.0.0.1").publicKey(keys.getPublic()));
        return files(X509Bundle.fromCertificatePath(
                signed.getCertificatePath(), FLEET.bundle().getCertificate(), keys));
    }
}
