package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RulesReloadTest extends HubFixture {
    @Test
    void aHangupReplacesTheFilesRulesForLiveClientsAndKeepsTheFlags() throws Exception {
        String guarded = addressOf("guarded");
        Path file = Files.writeString(directory.resolve("rules"), "publish * old\nsubscribe * *\n");
        try (Run strict = Run.start("hub", guarded, "--rules", file.toString(), "--allow-publish", "*", "flag")
                .listening()) {
            Run tail = Run.start("tail", guarded, "--count", "3").listening();
            Run.start("send", guarded, "new").exits(1);
            Run.start("send", guarded, "old").exits(0);

            Files.writeString(file, "publish * new\nsubscribe * *\n");
            strict.hangUp().err.await("reloaded 2 rules from");

            Run.start("send", guarded, "old").exits(1);
            Run.start("send", guarded, "new").exits(0);
            Run.start("send", guarded, "flag").exits(0);
            assertThat(tail.exits(0).tags()).containsExactly("old", "new", "flag");
            strict.signal().exits(0);
        }
    }

    @Test
    void aBadEmptyOrMissingFileChangesNothing() throws Exception {
        String guarded = addressOf("guarded");
        Path file = Files.writeString(directory.resolve("rules"), "publish * old\n");
        try (Run strict = Run.start("hub", guarded, "--rules", file.toString()).listening()) {
            Files.writeString(file, "publish * new\nallow * workers\n");
            strict.hangUp().err.await("line 2: unknown keyword");
            Files.writeString(file, "# nothing\n");
            strict.hangUp().err.await("has no rule");
            Files.delete(file);
            strict.hangUp().err.await("is missing");

            Run.start("send", guarded, "new").exits(1);
            Run.start("send", guarded, "old").exits(0);
            strict.signal().exits(0);
        }
    }

    @Test
    void aBadFileAtTheStartBindsNothingEvenBesideFlags() throws Exception {
        Path file = Files.writeString(directory.resolve("rules"), "\n");

        Run run = Run.start("hub", addressOf("guarded"), "--rules", file.toString(), "--allow-status", "*");

        assertThat(run.exits(2).err.text()).contains("has no rule");
        assertThat(directory.resolve("guarded")).doesNotExist();
    }
}
