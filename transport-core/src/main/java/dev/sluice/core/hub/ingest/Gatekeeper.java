package dev.sluice.core.hub.ingest;

import dev.sluice.core.hub.flow.Admission;
import dev.sluice.core.hub.flow.Claim;
import dev.sluice.core.hub.flow.Limits;
import dev.sluice.core.hub.flow.Thresholds;
import dev.sluice.core.hub.shared.AppendLimit;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets publishers' events in, and keeps the publishers that must wait in line. */
final class Gatekeeper {
    /** Waiting publishers are resumed until they have appended this much, or this many have had a turn. */
    private static final int BYTES_PER_TASK = 4 * Loop.BATCH_BYTES;

    private static final int TURNS_PER_TASK = 256;
    private static final long PROBE_ALL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Loop loop;
    private final Appender appender;
    private final AppendLimit limit;
    private final Admission admission;
    private final Runnable wakeWriter;
    private final Signal retryAll;
    private final Signal goOn;

    /** Floods that wait for the limit or for room. Other floods do not overtake them. */
    private final Set<Ticket> floodLine = new LinkedHashSet<>();

    /** Those that wait for memory for a half-sent event. Others do not overtake them, so a large event gets its turn. */
    private final Set<Ticket> reservationLine = new LinkedHashSet<>();

    /** Those that need no turn: they have a claim, or lack only room. A flood with a claim stands in its line too. */
    private final Set<Ticket> outOfTurn = new LinkedHashSet<>();

    private final Map<ClientIdentity.Key, Ticket> tickets = new HashMap<>();

    /** The claims that came while their client had no connection to publish on. */
    private final Map<ClientIdentity.Key, Claim> earlyClaims = new HashMap<>();

    private long unreserved;
    private long wanted;
    private long probedNanos;

    /** The publisher that is being resumed from the front of a line. */
    private @Nullable Ticket first;

    /** How many of those out of turn have not been tried since the limits last changed. */
    private int untried;

    Gatekeeper(Loop loop, HubConfig config, Appender appender, AppendLimit limit, Runnable wakeWriter) {
        this.loop = loop;
        this.appender = appender;
        this.limit = limit;
        this.admission = new Admission(new Thresholds(config.logSize()));
        this.wakeWriter = wakeWriter;
        this.unreserved = config.partialEventBudget();
        this.retryAll = new Signal(loop, this::retryAll);
        this.goOn = new Signal(loop, this::retry);
        this.probedNanos = loop.nanoTime() - PROBE_ALL_NANOS;
    }

    /** Gives a new connection its ticket. The client's last connection must have left. */
    Ticket enter(ClientIdentity.Key client, Publisher publisher) {
        var ticket = new Ticket(client, publisher);
        tickets.put(client, ticket);
        ticket.grant(Objects.requireNonNullElse(earlyClaims.remove(client), Claim.NONE));
        return ticket;
    }

    void leave(Ticket ticket) {
        tickets.remove(ticket.client);
        if (ticket.claim.pressure() > 0) {
            earlyClaims.put(ticket.client, ticket.claim);
        }
        if (ticket.line != null) {
            stepOut(ticket);
            retrySoon();
        }
    }

    void grant(ClientIdentity.Key client, Claim claim) {
        Ticket ticket = tickets.get(client);
        if (ticket == null) {
            earlyClaims.compute(client, (key, old) -> claim.pressure() == 0 ? null : claim);
            return;
        }
        ticket.grant(claim);
        if (ticket.line == floodLine && ticket.account.hasClaim()) {
            outOfTurn.add(ticket);
            retrySoon();
        }
    }

    /**
     * Lets an event start now, or puts its publisher in line and returns false.
     *
     * @param reservation the memory that it needs while it is half-sent
     * @param backlog the bytes that its publisher is known to have ready, the event's included
     */
    boolean admit(Ticket ticket, int size, int reservation, long backlog) {
        if (reservation > 0 && (reservation > unreserved || (ticket != first && !reservationLine.isEmpty()))) {
            return await(ticket, reservationLine);
        }
        Limits limits = limit.limits();
        long head = appender.next();
        boolean inTurn = ticket == first || floodLine.isEmpty();
        Admission.Right right = admission.check(limits, head, ticket.account, backlog, inTurn);
        if (right == Admission.Right.NONE) {
            return await(ticket, floodLine);
        }
        if (!appender.hasRoom(size)) {
            boolean flood = right == Admission.Right.FLOOD || right == Admission.Right.TRICKLE;
            return awaitRoom(ticket, size, flood ? floodLine : outOfTurn);
        }
        admission.charge(right, limits, head, ticket.account, size);
        unreserved -= reservation;
        return true;
    }

    /** Says whether the log has room for an event that was let in earlier, and otherwise puts its publisher in line. */
    boolean makeRoom(Ticket ticket, int size) {
        return appender.hasRoom(size) || awaitRoom(ticket, size, outOfTurn);
    }

    void unreserve(int bytes) {
        unreserved += bytes;
        if (bytes > 0 && !reservationLine.isEmpty()) {
            retrySoon();
        }
    }

    boolean isShortOfReservations() {
        return !reservationLine.isEmpty();
    }

    /** Has every waiting publisher probed, unless that was done a moment ago, and says whether any is waiting. */
    boolean probeAll() {
        if (loop.nanoTime() - probedNanos >= PROBE_ALL_NANOS) {
            probedNanos = loop.nanoTime();
            Stream.of(floodLine, reservationLine, outOfTurn)
                    .flatMap(Set::stream)
                    .forEach(ticket -> ticket.publisher.probe());
        }
        return isAnyoneWaiting();
    }

    /** Is told that a waiting publisher may be able to go on. Any thread may call. */
    void retrySoon() {
        retryAll.raise();
    }

    private boolean awaitRoom(Ticket ticket, int size, Set<Ticket> line) {
        ticket.wanted = appender.next() + size;
        if (ticket.wanted > wanted) {
            want(ticket.wanted);
        }
        return await(ticket, line);
    }

    private void want(long position) {
        wanted = position;
        limit.setWanted(position);
        wakeWriter.run();
    }

    /** A publisher that is in this line already keeps its place. */
    private boolean await(Ticket ticket, Set<Ticket> line) {
        if (ticket.line != line) {
            stepOut(ticket);
            line.add(ticket);
            ticket.line = line;
        }
        if (line == floodLine && ticket.account.hasClaim()) {
            outOfTurn.add(ticket);
        }
        ticket.waiting = true;
        if (!limit.isWaiting()) {
            limit.setWaiting(true);
            // The limits may have changed before the writer loop could see the flag.
            retrySoon();
            wakeWriter.run();
        }
        return false;
    }

    private void stepOut(Ticket ticket) {
        if (ticket.line != null) {
            ticket.line.remove(ticket);
            outOfTurn.remove(ticket);
            ticket.line = null;
        }
    }

    private void retryAll() {
        untried = outOfTurn.size();
        retry();
    }

    private void retry() {
        assert loop.inLoop();
        long stop = appender.next() + BYTES_PER_TASK;
        for (int turns = 0;
                untried > 0 && !outOfTurn.isEmpty() && turns < TURNS_PER_TASK && appender.next() < stop;
                turns++) {
            Ticket ticket = outOfTurn.iterator().next();
            outOfTurn.remove(ticket);
            untried--;
            resume(ticket);
        }
        untried = Math.min(untried, outOfTurn.size());
        boolean more = serve(reservationLine);
        if (serve(floodLine) || more || untried > 0) {
            goOn.raise();
        } else {
            forgetUnwantedRoom();
        }
        limit.setWaiting(isAnyoneWaiting());
    }

    /** Resumes a line from its front until one publisher gets nowhere, and says whether it stopped before that. */
    private boolean serve(Set<Ticket> line) {
        long stop = appender.next() + BYTES_PER_TASK;
        for (int turns = 0; !line.isEmpty(); turns++) {
            if (turns == TURNS_PER_TASK || appender.next() >= stop) {
                return true;
            }
            Ticket ticket = line.iterator().next();
            first = ticket;
            boolean moved = resume(ticket);
            first = null;
            if (!moved && ticket.line == line) {
                break;
            }
        }
        return false;
    }

    /** Says whether the publisher got anything in. If it did and must wait again, it goes to the back of its line. */
    private boolean resume(Ticket ticket) {
        long headBefore = appender.next();
        long unreservedBefore = unreserved;
        ticket.waiting = false;
        ticket.wanted = 0;
        ticket.publisher.resume();
        boolean moved = appender.next() != headBefore || unreserved != unreservedBefore;
        Set<Ticket> line = ticket.line;
        if (!ticket.waiting || line == null) {
            stepOut(ticket);
        } else if (moved || line == outOfTurn) {
            line.remove(ticket);
            line.add(ticket);
        }
        return moved;
    }

    /** Room that was wanted for a publisher which has gone must not keep a pause going. */
    private void forgetUnwantedRoom() {
        long most = floodLine.isEmpty() ? 0 : floodLine.iterator().next().wanted;
        for (Ticket ticket : outOfTurn) {
            most = Math.max(most, ticket.wanted);
        }
        if (most != wanted) {
            want(most);
        }
    }

    private boolean isAnyoneWaiting() {
        return !floodLine.isEmpty() || !reservationLine.isEmpty() || !outOfTurn.isEmpty();
    }

    /** A connection that can be made to wait. */
    interface Publisher {
        /** Offers its next event again, and reads on if that is let in. */
        void resume();

        /** Finds out, in time, whether its peer is still there. It leaves the lines as they are meanwhile. */
        void probe();
    }

    /** One connection's account, and its place while it waits. */
    static final class Ticket {
        private final ClientIdentity.Key client;
        private final Publisher publisher;
        private final Admission.Account account = new Admission.Account();
        private Claim claim = Claim.NONE;
        private @Nullable Set<Ticket> line;
        private boolean waiting;
        private long wanted;

        private Ticket(ClientIdentity.Key client, Publisher publisher) {
            this.client = client;
            this.publisher = publisher;
        }

        boolean isWaiting() {
            return waiting;
        }

        private void grant(Claim granted) {
            claim = granted;
            account.grant(granted);
        }
    }
}
