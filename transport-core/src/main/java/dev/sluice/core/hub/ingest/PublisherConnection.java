package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.BridgeStep;
import dev.sluice.core.hub.ingest.EventParser.Verdict;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.BridgeFrames;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.Tags;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One publisher's connection: decides each event's outcome, and answers for it. After a cut the client sends again
 * whatever it has no answer for, and the session recognises those events by their numbers.
 */
final class PublisherConnection extends Connection implements EventParser.Judge, Gatekeeper.Publisher {
    private static final long LAZY_ACK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long FIRST_PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MAX_PROBE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MAX_UNREAD_ANSWERS = 4096;
    private static final int MAX_UNSTORED_ANSWERS = 256;

    private final HubContext hub;
    private final ClientIdentity client;
    private final PublisherSessions sessions;
    private final PublisherSession session;
    private final ClientBridges bridges;
    private final Appender appender;
    private final Journal journal;
    private final Answers answers;
    private final Gatekeeper gatekeeper;
    private final Gatekeeper.Ticket ticket;
    private final EventParser parser;
    private final Alarm lazyAck;
    private final Alarm probeTimer;
    private final StallWatch stall;
    private final byte[] tag = new byte[Text.MAX_TAG_BYTES];
    private Access access;
    private long number;

    /** The highest number whose answer is sent, or waits for the store. */
    private long acknowledged;

    private boolean ackDue;
    private long probeNanos = FIRST_PROBE_NANOS;
    private boolean peerIsGone;
    private boolean closing;

    /** How much the last read from the socket brought. A flood fills every read, and a light client does not. */
    private long lastRead;

    private @Nullable SluiceException refusal;

    PublisherConnection(
            HubContext hub,
            Link link,
            Loop loop,
            ClientIdentity client,
            PublisherSessions sessions,
            BridgeTable bridgeTable,
            Appender appender,
            Journal journal,
            Gatekeeper gatekeeper) {
        super(link, loop, true);
        this.hub = hub;
        this.client = client;
        this.sessions = sessions;
        this.bridges = new ClientBridges(bridgeTable, appender, client);
        this.appender = appender;
        this.journal = journal;
        this.answers = new Answers(this, appender, journal);
        this.gatekeeper = gatekeeper;
        this.access = hub.rules().accessOf(client.sender());
        this.session = sessions.attach(client, this);
        this.ticket = gatekeeper.enter(client.key(), this);
        this.parser = new EventParser(appender, gatekeeper, client.sender(), this);
        this.lazyAck = new Alarm(loop, this::acknowledge);
        this.probeTimer = new Alarm(loop, this::probeAgain);
        this.stall = new StallWatch(
                loop,
                gatekeeper,
                hub.config().connectTimeout(),
                () -> isReading() && parser.isInsideEvent(),
                nanos -> sayBye(Refusals.stalledEvent(nanos)));
    }

    @Override
    public void onOpen() {
        Greetings.Hello hello = client.hello();
        number = hello.epoch() == session.epoch && hello.session() == session.id ? hello.settled() : 0;
        acknowledged = number;
        SluiceException obstacle = journal.obstacle();
        if (hub.connections().isClosing()) {
            sayBye(Refusals.closing());
        } else if (number > session.taken()) {
            sayBye(Wire.violation("the client resumes after event " + number + " of " + session.taken()));
        } else if (obstacle != null && hello.session() != 0) {
            sayBye(obstacle);
        } else {
            welcome(obstacle == null);
        }
    }

    /** A new client need not wait for a store that cannot be written, since it may only want to subscribe. */
    private void welcome(boolean onceStored) {
        hub.connections().identify(link, client, loop.epochMillis());
        Greetings.Welcome welcome = hub.welcome(session.epoch, session.id);
        Runnable beat =
                () -> startHeartbeat(hub.config().peerTimeout(), client.hello().peerTimeout());
        if (onceStored) {
            answers.send(welcome, beat);
        } else {
            send(welcome);
            beat.run();
        }
    }

    /** A refusal could not be stored either, so the connection ends, and the client keeps its events for later. */
    void onObstacle(SluiceException obstacle) {
        if (number > acknowledged || answers.waiting() > 0 || ticket.isWaiting()) {
            sayBye(obstacle);
        }
    }

    @Override
    protected void onRead(int bytes) {
        lastRead = bytes;
    }

    @Override
    public void onEvents(int type, int subscription, ByteBuffer in) {
        if (type != Wire.PUBLISH) {
            super.onEvents(type, subscription, in);
        }
        SluiceException obstacle = journal.obstacle();
        if (obstacle != null) {
            sayBye(obstacle);
        } else if (closing) {
            in.position(in.limit());
        }
        access = hub.rules().refresh(access);
        stall.onBytes(in.remaining());
        while (in.hasRemaining() && isReading()) {
            parser.take(in);
        }
    }

    @Override
    public boolean wants(ByteBuffer in, int tagAt, int tagLength, int payloadLength) {
        Tags.check(in, tagAt, tagLength);
        boolean repeat = number < session.taken();
        Reason reason = repeat ? session.refusalOf(number + 1) : refusalOfNew(in, tagAt, tagLength, payloadLength);
        if (reason != null) {
            in.get(tagAt, tag, 0, tagLength);
            String text = new String(tag, 0, tagLength, StandardCharsets.UTF_8);
            refusal = reason == Reason.TOO_LARGE
                    ? Wire.tooLarge(text, payloadLength, hub.config().maxEventSize())
                    : DeadLetters.isDeadLetter(text)
                            ? DeadLetters.refusal(text)
                            : access.denied("publish " + Text.quote(text));
        }
        return reason == null && !repeat;
    }

    /** A step's own number tells whether it is a repeat, since that outlasts the session. */
    @Override
    public Verdict judgeStep(
            BridgeStep step, Map<String, String> headers, ByteBuffer in, int tagAt, int tagLength, int payloadLength) {
        refusal = null;
        boolean wanted = wants(in, tagAt, tagLength, payloadLength);
        boolean isEvent = step.kind() == BridgeStep.Kind.EVENT;
        refusal = isEvent ? refusal : null;
        if (bridges.hasTaken(step)) {
            return Verdict.SKIP;
        }
        if (number < session.taken() || !bridges.mayTake(step, access)) {
            refusal = ClientBridges.notTaken();
            return Verdict.SKIP;
        }
        if (isEvent && wanted) {
            return Verdict.APPEND;
        }
        String text = StandardCharsets.UTF_8.decode(in.slice(tagAt, tagLength)).toString();
        boolean taken = bridges.takeWithoutEvent(step, text, headers, access, size -> admits(size, 0));
        return taken ? Verdict.SKIP : Verdict.WAIT;
    }

    @Override
    public boolean completes(BridgeStep step) {
        refusal = bridges.take(step) ? null : ClientBridges.notTaken();
        return refusal == null;
    }

    private @Nullable Reason refusalOfNew(ByteBuffer in, int tagAt, int tagLength, int payloadLength) {
        if (payloadLength > hub.config().maxEventSize()) {
            return Reason.TOO_LARGE;
        }
        if (DeadLetters.isDeadLetter(in, tagAt, tagLength)) {
            return Reason.DENIED;
        }
        if (access.isUnrestricted()) {
            return null;
        }
        in.get(tagAt, tag, 0, tagLength);
        return access.mayPublish(tag, tagLength) ? null : Reason.DENIED;
    }

    @Override
    public boolean admits(int size, int reservation) {
        return gatekeeper.admit(ticket, size, reservation, Math.max(size, lastRead)) || startWaiting();
    }

    @Override
    public boolean hasRoomFor(int size) {
        return gatekeeper.makeRoom(ticket, size) || startWaiting();
    }

    /** Counts an event and refuses it if need be. No answer may overtake the event's last byte. */
    @Override
    public void conclude() {
        SluiceException reason = refusal;
        session.conclude(++number, reason == null ? null : reason.reason());
        stall.onEvent();
        if (reason == null) {
            return;
        }
        refusal = null;
        acknowledged = number;
        answers.send(new Outcomes.Refused(number, reason), this::readOnSoon);
        if (hasTooManyAnswers()) {
            pause();
        }
    }

    /** The client hears at once how far it has got, since it may have to renew a claim. */
    private boolean startWaiting() {
        pause();
        ackDue = true;
        probeTimer.ensure(peerIsGone ? 0 : probeNanos);
        return false;
    }

    @Override
    public void resume() {
        link.resume();
    }

    /** A connection that is not read shows its peer's death only to a write. Repeating an acknowledgement is harmless. */
    @Override
    public void probe() {
        if (link.backlog() == 0 && answers.waiting() == 0) {
            send(new Outcomes.Ack(acknowledged, false));
        }
    }

    private void probeAgain() {
        if (!ticket.isWaiting()) {
            probeNanos = FIRST_PROBE_NANOS;
        } else if (peerIsGone) {
            link.close();
        } else {
            probe();
            probeNanos = Math.min(2 * probeNanos, MAX_PROBE_NANOS);
            probeTimer.ensure(probeNanos);
        }
    }

    /** Nothing that a waiting publisher has left unread was acknowledged, so its connection can go at once. */
    @Override
    public void onWriteFailed() {
        peerIsGone = true;
        if (ticket.isWaiting()) {
            link.close();
        }
    }

    @Override
    protected void onResumed() {
        if (!closing) {
            access = hub.rules().refresh(access);
            parser.resume();
        }
    }

    @Override
    protected boolean onMessage(int type, ByteBuffer body) {
        if (type == BridgeFrames.CLAIM_BRIDGE && !closing) {
            access = hub.rules().refresh(access);
            answers.send(bridges.answer(BridgeFrames.Claim.read(body), access), this::readOnSoon);
            if (hasTooManyAnswers()) {
                pause();
            }
        }
        ackDue |= type == Wire.SYNC;
        return type == Wire.SYNC;
    }

    @Override
    protected void onBatchEnd() {
        appender.commit();
        if (isEnded()) {
            return;
        }
        stall.watch();
        if (ackDue) {
            acknowledge();
        } else if (number > acknowledged) {
            lazyAck.ensure(LAZY_ACK_NANOS);
        }
    }

    @Override
    public void onDrained() {
        if (ackDue) {
            acknowledge();
        }
        if (isPausedForAnswers()) {
            link.resume();
        }
    }

    private void readOnSoon() {
        if (isPausedForAnswers() && answers.waiting() == 0 && link.backlog() == 0) {
            loop.execute(this::onDrained);
        }
    }

    private boolean isPausedForAnswers() {
        return !ticket.isWaiting() && !isReading() && !isEnded();
    }

    private boolean hasTooManyAnswers() {
        return link.backlog() > MAX_UNREAD_ANSWERS || answers.waiting() > MAX_UNSTORED_ANSWERS;
    }

    private void acknowledge() {
        ackDue = link.backlog() > 0;
        if (!ackDue && number > acknowledged) {
            acknowledged = number;
            answers.send(new Outcomes.Ack(number, false), this::readOnSoon);
        }
    }

    /** Says exactly what was taken, so that the client may give the rest to the next hub. */
    void closeForShutdown() {
        closing = true;
        acknowledged = number;
        answers.send(new Outcomes.Ack(number, number == session.taken()), () -> sayBye(Refusals.closing()));
        SluiceException obstacle = journal.obstacle();
        if (obstacle != null) {
            sayBye(obstacle);
        }
    }

    @Override
    protected boolean excusesSilence() {
        return ticket.isWaiting();
    }

    @Override
    protected void onEnded(SluiceException cause, boolean peerSaidBye) {
        lazyAck.cancel();
        probeTimer.cancel();
        stall.cancel();
        parser.discard();
        gatekeeper.leave(ticket);
        sessions.detach(session, peerSaidBye && cause.reason() == Reason.CLOSED);
        appender.commit();
        hub.connections().ended(link, client.label() + " on pull", cause, loop.epochMillis());
    }

    @Override
    protected void onGone() {
        hub.connections().gone(link);
    }
}
