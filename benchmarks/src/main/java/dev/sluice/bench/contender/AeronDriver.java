package dev.sluice.bench.contender;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Parent;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import org.agrona.concurrent.SleepingMillisIdleStrategy;

/** Aeron's media driver in its own process. No event passes through it, so one sleepy thread leaves the most CPU. */
final class AeronDriver {
    static final String JVM_FLAGS =
            "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED -Dagrona.disable.bounds.checks=true";

    private AeronDriver() {}

    /** Runs in the directory given. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            var context = new MediaDriver.Context()
                    .aeronDirectoryName(arguments[0])
                    .threadingMode(ThreadingMode.SHARED)
                    .sharedIdleStrategy(new SleepingMillisIdleStrategy(1))
                    .clientLivenessTimeoutNs(Child.PATIENCE.toNanos())
                    .publicationUnblockTimeoutNs(2 * Child.PATIENCE.toNanos());
            try (MediaDriver driver = MediaDriver.launch(context)) {
                Parent.answer(driver.aeronDirectoryName());
                Parent.question();
            }
        });
    }
}
