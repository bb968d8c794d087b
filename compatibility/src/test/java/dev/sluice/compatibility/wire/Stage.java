package dev.sluice.compatibility.wire;

import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.contract.Await;

/** Where a scenario's clients run: before the release's hub while it is recorded, or before the recording. */
interface Stage {
    String address();

    /** Takes a step, and returns when it is done. */
    void step(Step step, String argument) throws Exception;

    default Bus connect(String name) {
        return Bus.connect(
                address(),
                Options.defaults()
                        .with("name", name)
                        .with("io", "nio")
                        .with("connectTimeout", Await.PATIENCE)
                        .with("publishTimeout", Await.PATIENCE));
    }

    /** What happens around the clients. A recording has it as a line such as {@code ! CUT alice}. */
    enum Step {
        /** The named client gets nothing more from the hub. */
        MUTE,
        /** The named client loses its connections, and its new ones get no answer. */
        CUT,
        /** The named client reaches the hub again. */
        MEND,
        /** The hub closes, and a new one takes its place. */
        RESTART,
        /** Nothing happens until a line that starts with the argument has passed. */
        AWAIT;

        String line(String argument) {
            return ("! " + this + " " + argument).strip();
        }
    }
}
