package dev.sluice.unix;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Role;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way of not reaching a hub has its own message. {@link PermissionTest} has "permission denied". */
@ParameterizedClass
@ValueSource(strings = {"io=auto", "io=nio"})
class DiagnosisTest implements UnixUnderTest {
    @Parameter
    String io;

    /** The two sockets answer on different loops, at nearly the same instant. */
    @Test
    void oneSocketIsEnoughHoweverItsAnswerMeetsTheOthersFailure(Rig rig) throws IOException {
        rig.hub();
        Bus keepsTheLoopsRunning = rig.bus();
        String pubOnly = rig.freshAddress();
        Files.createSymbolicLink(
                UnixUnderTest.directoryOf(pubOnly).resolve("pub.sock"),
                UnixUnderTest.directoryOf(rig.address()).resolve("pub.sock"));

        for (int attempt = 0; attempt < 500; attempt++) {
            Bus.connect(pubOnly, rig.clientOptions()).close();
        }

        assertThat(keepsTheLoopsRunning.status().disconnects()).isNotEmpty();
    }

    @Test
    void aMissingDirectory(Rig rig) {
        Path missing = rig.directory().resolve("no/such");

        assertThat(Expect.failure(Reason.UNREACHABLE, () -> rig.connect("unix:" + missing, rig.clientOptions(io))))
                .hasMessageContainingAll(missing.toString(), "does not exist");
        assertThat(Expect.failure(Reason.CANNOT_BIND, () -> rig.bind("unix:" + missing, rig.hubOptions(io))))
                .hasMessageContainingAll(missing.getParent().toString(), "does not exist");
    }

    @Test
    void aDirectoryWithNoHub(Rig rig) {
        assertThat(Expect.failure(Reason.UNREACHABLE, () -> rig.bus(io)))
                .hasMessageContainingAll(
                        UnixUnderTest.directoryOf(rig.address()).toString(), "no hub")
                .hasMessageNotContaining("stale");
    }

    @Test
    void aStaleSocket(Rig rig) throws IOException {
        for (Role role : Role.values()) {
            listen(rig, role).close();
        }

        assertThat(Expect.failure(Reason.UNREACHABLE, () -> rig.bus(io)))
                .hasMessageContainingAll(
                        UnixUnderTest.directoryOf(rig.address()).toString(), "stale");
    }

    @Test
    void whereAFullBacklogRefusesOnlyADeadHubsSocketIsCalledStale(Rig rig) throws IOException {
        Path directory = UnixUnderTest.directoryOf(rig.address());
        listen(rig, Role.PUB).close();
        var connector = new UnixConnector(directory.resolve("pub.sock"), true);
        var refusal = new ConnectException("Connection refused");

        Files.writeString(directory.resolve("hub.pid"), ProcessHandle.current().pid() + "\n");
        assertThat(connector.explainFailure(refusal).reason()).isEqualTo(Reason.TIMEOUT);
        Files.writeString(directory.resolve("hub.pid"), "");
        assertThat(connector.explainFailure(refusal)).hasMessageContaining("has died, or is too busy");
        Files.writeString(directory.resolve("hub.pid"), Integer.MAX_VALUE + "\n");
        assertThat(connector.explainFailure(refusal)).hasMessageContaining("stale");
    }

    @Test
    void aPathTooLong(Rig rig) {
        String longest = addressWithSocketPathOf(100, rig);
        rig.bind(longest, rig.hubOptions(io));
        Bus bus = rig.connect(longest, rig.clientOptions(io));
        Await.result(bus.publishWithReceipt("a", Payloads.numbered(0)));

        String tooLong = addressWithSocketPathOf(101, rig);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind(tooLong, rig.hubOptions(io)))
                .withMessageContainingAll("101 bytes", "100", "shorter");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.connect(tooLong, rig.clientOptions(io)))
                .withMessageContainingAll("101 bytes", "100", "shorter");
        assertThat(UnixUnderTest.directoryOf(tooLong)).doesNotExist();
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // The client need not try both sockets.
    void aServerOfAnotherProtocol(Rig rig) throws IOException {
        for (Role role : Role.values()) {
            ServerSocketChannel listener = listen(rig, role);
            rig.call(() -> rig.closeLater(listener.accept())
                    .write(ByteBuffer.wrap("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII))));
        }

        assertThat(Expect.failure(Reason.PROTOCOL, () -> rig.bus(io))).hasMessageContaining("Sluice");
    }

    private ServerSocketChannel listen(Rig rig, Role role) throws IOException {
        return rig.closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX))
                .bind(endpoint(rig.address(), role));
    }

    private static String addressWithSocketPathOf(int bytes, Rig rig) {
        String start = rig.directory() + "/";
        return "unix:" + start + "d".repeat(bytes - start.length() - "/pull.sock".length());
    }
}
