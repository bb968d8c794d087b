package dev.sluice.compatibility.wire;

import static dev.sluice.compatibility.wire.Events.SMALL;
import static dev.sluice.compatibility.wire.Events.expect;
import static dev.sluice.compatibility.wire.Events.expectGap;
import static dev.sluice.compatibility.wire.Events.large;
import static dev.sluice.compatibility.wire.Events.publish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Gap.Cause;
import dev.sluice.Inbox;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.compatibility.wire.Stage.Step;
import dev.sluice.contract.Await;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The scenarios of the pub side. */
final class Subscribing {
    private static final SubscribeOptions JOBS = SubscribeOptions.of("job/*");

    private Subscribing() {}

    /** Two subscriptions, of which one is closed and the other resumes after a cut. */
    static void patterns(Stage stage) throws Exception {
        try (Bus alice = stage.connect("alice");
                Bus bob = stage.connect("bob")) {
            Inbox jobs = bob.inbox(SubscribeOptions.of("job/*", "*/ret").withHold(Duration.ofMinutes(1)));
            Inbox logs = bob.inbox("log/?");
            publish(alice, "job/1/ret", "log/1", "log/22", "ping/ret");
            expect(jobs, "job/1/ret", "ping/ret");
            expect(logs, "log/1");
            logs.close();
            assertThat(bob.status().clients())
                    .flatMap(Status.Client::subscriptions)
                    .hasSize(1);

            stage.step(Step.CUT, "bob");
            publish(alice, "log/2", "job/2");
            stage.step(Step.MEND, "bob");
            expect(jobs, "job/2");
            publish(bob, "job/3");
            expect(jobs, "job/3");
        }
    }

    static void cursors(Stage stage) {
        try (Bus alice = stage.connect("alice")) {
            publish(alice, "job/1", "job/2");
            Inbox all = alice.inbox(JOBS.fromStart());
            String first = expect(all, "job/1").cursor();
            String second = expect(all, "job/2").cursor();
            assertThat(first).matches("1-[0-9a-f]{16}-[0-9a-f]+");
            expect(alice.inbox(JOBS.after(first)), "job/2");

            Inbox foreign = alice.inbox(JOBS.after("1-0123456789abcdef-40"));
            expectGap(foreign, Cause.OTHER_HUB, OptionalLong.empty());
            expect(foreign, "job/1", "job/2");

            publish(alice, "other");
            Await.until("the cursor passes an event that does not match", () -> !all.cursor()
                    .equals(second));
        }
    }

    /** The log overruns a subscription that is cut off, and with it a stored cursor. */
    static void gaps(Stage stage) throws Exception {
        try (Bus alice = stage.connect("alice");
                Bus bob = stage.connect("bob")) {
            Inbox inbox = bob.inbox(JOBS.withHold(Duration.ZERO));
            publish(alice, "job/1");
            String old = expect(inbox, "job/1").cursor();
            stage.step(Step.CUT, "bob");
            publish(alice, "job/2", "job/3", "job/4");
            for (int i = 0; i < 6; i++) {
                Await.result(alice.publishWithReceipt("filler", large(60_000)));
            }
            publish(alice, "job/5");
            stage.step(Step.MEND, "bob");
            expectGap(inbox, Cause.OVERRUN, OptionalLong.of(3));
            expect(inbox, "job/5");

            Inbox late = bob.inbox(JOBS.after(old));
            expectGap(late, Cause.CURSOR_TOO_OLD, OptionalLong.empty());
            expect(late, "job/5");
            publish(bob, "other");
        }
    }

    /** A handler's event passes the pause that the handler's own subscription causes. */
    static void throttle(Stage stage) throws Exception {
        var answered = new CompletableFuture<Void>();
        var throttled = new CompletableFuture<Void>();
        var finished = new CompletableFuture<Void>();
        try (Bus alice = stage.connect("alice");
                Bus worker = stage.connect("worker")) {
            worker.subscribe(JOBS.withHold(Duration.ofHours(1)), event -> {
                if (event.tag().equals("job/1")) {
                    Await.result(worker.publishWithReceipt("done/1", SMALL));
                    answered.complete(null);
                } else if (event.tag().equals("job/2")) {
                    Await.result(throttled);
                    Await.result(worker.publishWithReceipt("done/2", SMALL));
                } else if (event.tag().equals("job/last")) {
                    finished.complete(null);
                }
            });
            publish(alice, "job/1");
            Await.result(answered);
            Await.result(alice.publishWithReceipt("job/2", large(20_000)));
            Await.result(alice.publishWithReceipt("job/3", large(60_000)));
            alice.publish("job/4", large(60_000));
            stage.step(Step.AWAIT, "alice.pull > PUBLISH tag=job/4");
            stage.step(Step.AWAIT, "worker.pub > THROTTLE");
            throttled.complete(null);
            publish(alice, "job/last");
            Await.result(finished);
        }
    }

    static void status(Stage stage) {
        try (Bus alice = stage.connect("alice")) {
            Inbox inbox = alice.inbox(JOBS.withHold(Duration.ofSeconds(7)));
            try (Bus bob = stage.connect("bob")) {
                publish(bob, "job/1");
            }
            expect(inbox, "job/1");

            Status status = alice.status();
            assertThat(status.io()).isEqualTo("nio");
            assertThat(status.maxEventSize()).isEqualTo(1 << 20);
            assertThat(status.traffic().events()).isEqualTo(1);
            assertThat(status.log().size()).isEqualTo(64 << 20);
            assertThat(status.disconnects()).isNotEmpty();
            assertThat(status.clients())
                    .filteredOn(Status.Client::self)
                    .singleElement()
                    .satisfies(self -> {
                        assertThat(self.sender().claimedName()).isEqualTo("alice");
                        assertThat(self.connections())
                                .map(Status.Connection::role)
                                .containsExactlyInAnyOrder("pull", "pub");
                        assertThat(self.subscriptions())
                                .map(Status.Feed::patterns)
                                .containsExactly(List.of("job/*"));
                        assertThat(self.subscriptions()).map(Status.Feed::hold).containsExactly(Duration.ofSeconds(7));
                    });
        }
    }

    /** The hub says goodbye, and the client goes on with its successor. */
    static void restart(Stage stage) throws Exception {
        try (Bus alice = stage.connect("alice")) {
            Inbox inbox = alice.inbox(JOBS);
            publish(alice, "job/1");
            expect(inbox, "job/1");
            stage.step(Step.RESTART, "");
            expectGap(inbox, Cause.HUB_RESTARTED, OptionalLong.empty());
            publish(alice, "job/2");
            expect(inbox, "job/2");
        }
    }
}
