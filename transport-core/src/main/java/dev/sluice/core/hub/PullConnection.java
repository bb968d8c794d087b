package dev.sluice.core.hub;

import dev.sluice.SluiceException;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.Tags;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One publisher's connection: takes its events, and answers for each. After a cut the client sends again whatever it has
 * no answer for. Repeats are dropped by number, and refusals need no memory, since the same event meets the same rules.
 * It belongs to the reader loop.
 */
final class PullConnection extends Connection {
    private static final long LAZY_ACK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int MAX_UNREAD_ANSWERS = 4096;

    private final HubCore hub;
    private final Intake intake;
    private final Visitor visitor;
    private final byte[] sender;
    private final Publishers.Session session;
    private final Assembly assembly;
    private final Alarm lazyAck;
    private final StallWatch stall;

    /** The lengths and tag of an event that did not come whole. */
    private final ByteBuffer head = ByteBuffer.allocate(Wire.PUBLISH_HEADER + Text.MAX_TAG_BYTES);

    private long number;
    private long acknowledged;
    private boolean ackDue;
    private int toSkip;
    private @Nullable SluiceException refusal;
    private boolean inLine;

    PullConnection(HubCore hub, Link link, Visitor visitor) {
        super(link, hub.intake.loop, true);
        this.hub = hub;
        this.intake = hub.intake;
        this.visitor = visitor;
        this.sender = Envelope.encode(visitor.sender());
        this.session = hub.publishers.attach(visitor.key(), this);
        this.assembly = new Assembly(intake);
        this.lazyAck = new Alarm(loop, this::acknowledge);
        this.stall = new StallWatch(
                intake,
                hub.config.connectTimeout(),
                () -> isReading() && (head.position() > 0 || toSkip > 0),
                nanos -> sayBye(Refusals.stalledEvent(nanos)));
    }

    @Override
    public void onOpen() {
        Greetings.Hello hello = visitor.hello();
        number = hello.epoch() == hub.epoch && hello.session() == session.id ? hello.settled() : 0;
        acknowledged = number;
        if (hub.isClosing()) {
            sayBye(Refusals.closing());
        } else if (number > session.taken) {
            sayBye(Wire.violation("the client resumes after event " + number + " of " + session.taken));
        } else {
            hub.roster.identify(link, visitor);
            send(hub.config.welcome(hub.epoch, session.id));
            startHeartbeat(hub.config.peerTimeout(), hello.peerTimeout());
        }
    }

    @Override
    public void onEvents(int type, int subscription, ByteBuffer in) {
        if (type != Wire.PUBLISH) {
            super.onEvents(type, subscription, in);
        }
        stall.onBytes(in.remaining());
        while (in.hasRemaining() && isReading()) {
            if (toSkip > 0) {
                skip(in);
            } else if (head.position() > 0 || !takeWhole(in)) {
                takePart(in);
            }
        }
    }

    /** The fast path. False means that the event is not all here. */
    private boolean takeWhole(ByteBuffer in) {
        int at = in.position();
        if (in.remaining() < Wire.PUBLISH_HEADER) {
            return false;
        }
        int payloadLength = in.getInt(at);
        int tagLength = checkedTagLength(in, at);
        int tagAt = at + Wire.PUBLISH_HEADER;
        if (tagAt + tagLength + payloadLength > in.limit()) {
            return false;
        }
        if (wants(in, tagAt, tagLength, payloadLength)) {
            if (!intake.admits(visitor.key(), Envelope.HEADER + sender.length + tagLength + payloadLength)) {
                waitInLine(false);
                return true;
            }
            intake.append(sender, in, tagAt, tagLength, payloadLength);
        }
        conclude();
        in.position(tagAt + tagLength + payloadLength);
        return true;
    }

    private void takePart(ByteBuffer in) {
        if (!fillHead(in, Wire.PUBLISH_HEADER)) {
            return;
        }
        int payloadLength = head.getInt(0);
        int tagLength = checkedTagLength(head, 0);
        if (!fillHead(in, Wire.PUBLISH_HEADER + tagLength)) {
            return;
        }
        if (!assembly.isOpen()) {
            if (!wants(head, Wire.PUBLISH_HEADER, tagLength, payloadLength)) {
                toSkip = payloadLength;
                head.clear();
                skip(in);
                return;
            }
            int headLength = Envelope.HEADER + sender.length + tagLength;
            boolean reservable = intake.canReserve(Assembly.reservationFor(payloadLength));
            if (!reservable || !intake.admits(visitor.key(), headLength + payloadLength)) {
                waitInLine(!reservable);
                return;
            }
            assembly.begin(headLength, payloadLength);
        }
        if (assembly.fill(in)) {
            if (assembly.tryAppend(sender, head, Wire.PUBLISH_HEADER, tagLength)) {
                head.clear();
                conclude();
            } else {
                waitInLine(false);
            }
        }
    }

    private void skip(ByteBuffer in) {
        int step = Math.min(toSkip, in.remaining());
        in.position(in.position() + step);
        toSkip -= step;
        if (toSkip == 0) {
            conclude();
        }
    }

    private boolean fillHead(ByteBuffer in, int length) {
        int step = Math.min(length - head.position(), in.remaining());
        if (step > 0) {
            head.put(head.position(), in, in.position(), step).position(head.position() + step);
            in.position(in.position() + step);
        }
        return head.position() >= length;
    }

    private static int checkedTagLength(ByteBuffer in, int at) {
        long payloadLength = Integer.toUnsignedLong(in.getInt(at));
        int tagLength = Short.toUnsignedInt(in.getShort(at + Integer.BYTES));
        if (payloadLength > Wire.MAX_EVENT) {
            throw Wire.violation(
                    "an event claims " + payloadLength + " bytes, and no maxEventSize is over " + Wire.MAX_EVENT);
        }
        if (tagLength < 1 || tagLength > Text.MAX_TAG_BYTES) {
            throw Wire.violation("a tag claims " + tagLength + " bytes but must have 1 to " + Text.MAX_TAG_BYTES);
        }
        return tagLength;
    }

    /** Whether the event belongs in the log. If not, it is a repeat, or its refusal has been noted. */
    private boolean wants(ByteBuffer in, int tagAt, int tagLength, int payloadLength) {
        Tags.check(in, tagAt, tagLength);
        boolean fits = payloadLength <= hub.config.maxEventSize();
        if (!fits || !visitor.access().isUnrestricted()) {
            in.get(tagAt, intake.tag, 0, tagLength);
            if (!fits || !visitor.access().mayPublish(intake.tag, tagLength)) {
                String tag = new String(intake.tag, 0, tagLength, StandardCharsets.UTF_8);
                refusal = fits
                        ? visitor.access().denied("publish " + Text.quote(tag))
                        : Wire.tooLarge(tag, payloadLength, hub.config.maxEventSize());
                return false;
            }
        }
        return number >= session.taken;
    }

    /** Counts an event and refuses it if need be. No answer may overtake the event's last byte. */
    private void conclude() {
        session.taken = Math.max(session.taken, ++number);
        stall.onEvent();
        SluiceException reason = refusal;
        if (reason == null) {
            return;
        }
        refusal = null;
        intake.commit();
        acknowledged = number;
        send(new Outcomes.Refused(number, reason));
        if (link.backlog() > MAX_UNREAD_ANSWERS) {
            pause();
        }
    }

    private void waitInLine(boolean forReservation) {
        inLine = true;
        pause();
        intake.await(this, forReservation);
    }

    void resume() {
        inLine = false;
        link.resume();
    }

    @Override
    protected void onResumed() {
        if (head.position() > 0) {
            takePart(head.slice(0, 0));
        }
    }

    @Override
    protected boolean onMessage(int type, ByteBuffer body) {
        ackDue |= type == Wire.SYNC;
        return type == Wire.SYNC;
    }

    @Override
    protected void onBatchEnd() {
        intake.commit();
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
        if (!inLine && !isReading() && !isEnded()) {
            link.resume();
        }
    }

    private void acknowledge() {
        ackDue = link.backlog() > 0;
        if (!ackDue && number > acknowledged) {
            acknowledged = number;
            send(new Outcomes.Ack(number, false));
        }
    }

    /** Says exactly what was taken, so that the client may give the rest to the next hub. */
    void closeForShutdown() {
        send(new Outcomes.Ack(number, number == session.taken));
        sayBye(Refusals.closing());
    }

    @Override
    protected boolean excusesSilence() {
        return inLine;
    }

    @Override
    protected void onEnded(SluiceException cause, boolean peerSaidBye) {
        lazyAck.cancel();
        stall.cancel();
        assembly.discard();
        intake.forget(this);
        hub.publishers.detach(visitor.key(), peerSaidBye && cause.reason() == SluiceException.Reason.CLOSED);
        hub.roster.ended(link, visitor.label() + " on pull", cause, loop.epochMillis());
    }

    @Override
    protected void onGone() {
        hub.roster.gone(link);
    }
}
