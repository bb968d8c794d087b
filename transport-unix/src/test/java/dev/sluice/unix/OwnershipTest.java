package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One hub per address, and no hub removes what is not its own. */
class OwnershipTest implements UnixUnderTest {
    @Test
    void ofTenHubsOneWinsAndAfterItsKillTheNextStartsUnaided(Rig rig) throws IOException {
        Map<Child, Integer> contenders = new HashMap<>();
        for (int hubs : new int[] {3, 3, 4}) {
            contenders.put(Child.start(rig, ContenderProgram.class, "" + hubs, rig.freshAddress()), hubs);
        }
        contenders.keySet().forEach(child -> child.expect("ready"));

        List<Outcome> first = race(rig, contenders);
        assertThat(first).hasSize(10).filteredOn(Outcome::won).hasSize(1);
        Child winner =
                first.stream().filter(Outcome::won).findAny().orElseThrow().process();
        assertThat(first).filteredOn(outcome -> !outcome.won()).allSatisfy(outcome -> outcome.assertLostTo(winner));
        assertWorks(rig);

        // A loser in the winner's own JVM could have dropped the lock just by closing the file.
        Map<Path, Object> before = snapshot(rig);
        assertThat(race(rig, contenders)).allSatisfy(outcome -> outcome.assertLostTo(winner));
        assertThat(snapshot(rig)).isEqualTo(before);

        winner.close();
        contenders.remove(winner);
        assertThat(race(rig, contenders)).filteredOn(Outcome::won).hasSize(1);
        assertWorks(rig);
    }

    @Test
    void anotherSpellingOfTheDirectoryIsTheSameAddress(Rig rig) throws IOException {
        rig.hub();
        Path link = Files.createSymbolicLink(rig.directory().resolve("link"), UnixUnderTest.directoryOf(rig.address()));

        assertThat(Expect.failure(Reason.CANNOT_BIND, () -> Hub.bind("unix:" + link)))
                .hasMessageContaining("" + ProcessHandle.current().pid());
        assertWorks(rig);
    }

    @ParameterizedTest
    @CsvSource({"pull.sock,file", "pub.sock,file", "pub.sock,directory", "pull.sock,link", "pub.sock,pipe"})
    void aForeignFileAtASocketsPathIsNamedAndLeftAlone(String name, String kind, Rig rig) throws IOException {
        Path foreign = UnixUnderTest.directoryOf(rig.address()).resolve(name);
        switch (kind) {
            case "file" -> Files.writeString(foreign, "precious");
            case "directory" -> Files.createDirectory(foreign);
            case "link" -> Files.createSymbolicLink(foreign, Path.of("nowhere"));
            default -> Child.start(rig, List.of("mkfifo", foreign.toString())).awaitExit(0);
        }
        Object before = identity(foreign);

        assertThat(Expect.failure(Reason.CANNOT_BIND, rig::hub)).hasMessageContaining(foreign.toString());

        assertThat(identity(foreign)).isEqualTo(before);
        assertThat(snapshot(rig).keySet())
                .filteredOn(file -> file.toString().endsWith(".sock"))
                .containsOnly(foreign);
        Files.delete(foreign);
        rig.hub();
        assertWorks(rig);
    }

    @Test
    void closingRemovesTheHubsSocketsButNotAFileThatTookTheirPlace(Rig rig) throws IOException {
        Path directory = UnixUnderTest.directoryOf(rig.address());
        Hub hub = rig.hub();
        Files.delete(directory.resolve("pub.sock"));
        Files.writeString(directory.resolve("pub.sock"), "precious");

        hub.close();

        assertThat(directory.resolve("pull.sock")).doesNotExist();
        assertThat(directory.resolve("pub.sock")).hasContent("precious");
    }

    private record Outcome(Child process, String line) {
        boolean won() {
            return line.equals(ContenderProgram.WON);
        }

        void assertLostTo(Child winner) {
            assertThat(line).startsWith("CANNOT_BIND ").containsPattern("\\b" + winner.pid() + "\\b");
        }
    }

    private static List<Outcome> race(Rig rig, Map<Child, Integer> contenders) throws IOException {
        for (Child child : contenders.keySet()) {
            child.tell(rig.address());
        }
        List<Outcome> outcomes = new ArrayList<>();
        contenders.forEach((child, hubs) ->
                Stream.generate(child::line).limit(hubs).forEach(line -> outcomes.add(new Outcome(child, line))));
        return outcomes;
    }

    private static void assertWorks(Rig rig) {
        try (Bus bus = rig.bus()) {
            Inbox inbox = bus.inbox("a");
            bus.publish("a", Payloads.numbered(7));
            assertThat(Await.event(inbox).payload()).isEqualTo(Payloads.numbered(7));
        }
    }

    private static Map<Path, Object> snapshot(Rig rig) throws IOException {
        Map<Path, Object> identities = new HashMap<>();
        try (Stream<Path> files = Files.walk(UnixUnderTest.directoryOf(rig.address()))) {
            for (Path file : files.toList()) {
                identities.put(file, identity(file));
            }
        }
        return identities;
    }

    private static Object identity(Path file) throws IOException {
        return Files.readAttributes(file, "unix:ino,mode,size,ctime,lastModifiedTime", LinkOption.NOFOLLOW_LINKS);
    }
}
