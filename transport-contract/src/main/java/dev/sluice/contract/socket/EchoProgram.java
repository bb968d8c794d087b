package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Options;
import dev.sluice.SluiceException;

/** Answers each {@code ping} with a {@code pong} of the same payload, and prints any gap. */
final class EchoProgram {
    static final String LIVE = "live";

    private EchoProgram() {}

    public static void main(String[] args) {
        try (Bus bus = Bus.connect(args[0], Options.defaults().withListener(Parent::reportFatal))) {
            bus.subscribe("ping", new Handler() {
                @Override
                public void onEvent(Event event) {
                    bus.publish("pong", event.payload());
                }

                @Override
                public void onGap(Gap gap) {
                    System.out.println(gap.cause() + " " + gap.lost().orElse(-1));
                }

                @Override
                public void onFailure(SluiceException cause) {
                    Parent.report(cause);
                }
            });
            System.out.println(LIVE);
            Parent.outlive();
        }
    }
}
