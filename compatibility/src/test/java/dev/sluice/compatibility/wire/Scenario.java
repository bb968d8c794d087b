package dev.sluice.compatibility.wire;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.contract.Await;
import java.nio.file.Path;
import java.util.Locale;

/** The recorded conversations: the hub's options, and what its clients do and see. */
enum Scenario {
    PUBLISHING(Publishing::smallEvents),
    CHUNKS(Publishing::largeEvents),
    REFUSALS(Publishing::refusals),
    SENDING_AGAIN(Publishing::sendingAgain),
    SUBSCRIBING(Subscribing::patterns),
    CURSORS(Subscribing::cursors),
    GAPS(Subscribing::gaps),
    THROTTLE(Subscribing::throttle),
    STATUS(Subscribing::status),
    RESTART(Subscribing::restart);

    @SuppressWarnings("ImmutableEnumChecker") // A script has no state.
    final Script script;

    Scenario(Script script) {
        this.script = script;
    }

    Path file() {
        return Path.of("release", "wire", name().toLowerCase(Locale.ROOT).replace('_', '-') + ".txt");
    }

    Hub bind(Path directory) {
        Options options = Options.defaults().with("io", "nio").with("connectTimeout", Await.PATIENCE);
        return Hub.bind(
                "unix:" + directory,
                switch (this) {
                    case REFUSALS, SENDING_AGAIN ->
                        options.withRule(Rule.publish("*", "job/*")).withRule(Rule.subscribe("*", "job/*"));
                    case GAPS, THROTTLE -> options.with("logSize", "256KiB");
                    default -> options;
                });
    }

    /** Uses only the release's API, since it also runs on the release's jars. */
    interface Script {
        void run(Stage stage) throws Exception;
    }
}
