package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.hub.flow.Hold;
import dev.sluice.core.hub.group.Definition;
import dev.sluice.core.hub.group.Ledger;
import dev.sluice.core.hub.group.MemberState;
import dev.sluice.core.hub.group.ReadRights;
import dev.sluice.core.hub.group.Subgroup;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Requests;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One group: its members, its timers and its hold. It holds publishers only when the log is about to overrun it, so that
 * an event which is slow to complete does not slow the bus.
 */
final class Group extends Follower {
    /** About how much heap a member takes. */
    static final int MEMBER_BYTES = 512;

    private static final int MAX_MEMBERS = 1024;
    private static final int MEMBER_COST = 32;

    final Definition definition;
    final Ledger ledger;

    private final Groups groups;
    private final Parts parts;
    private final RetainedLog log;
    private final List<Glob> patterns;
    private final long ownBytes;
    private final List<GroupMember> members = new ArrayList<>();
    private final PatternIndex.ClientSearch search = new PatternIndex.ClientSearch(Access.UNRESTRICTED);
    private final RecentOffers offers = new RecentOffers();
    private final GroupCounter counter;
    private final GroupDealer dealer;
    private final Alarm timer;
    private final Alarm linger;
    private Hold hold = Hold.ofGroup(Duration.ZERO);
    private long timerNanos;
    private long servedAt;
    private boolean warnedOfLoss;
    private boolean deleted;

    Group(Groups groups, Parts parts, RetainedLog log, Definition definition, Ledger ledger) {
        this.groups = groups;
        this.parts = parts;
        this.log = log;
        this.definition = definition;
        this.ledger = ledger;
        this.patterns = definition.patterns().stream().map(Glob::compile).toList();
        this.ownBytes = Subscribers.cost(patterns);
        Function<TagFilter, GroupScan> scans =
                filter -> new GroupScan(log, parts.router().reader(), filter, offers, this::wake);
        var all = new TagFilter(patterns, Access.UNRESTRICTED);
        this.counter = new GroupCounter(this, ledger.positions(), parts.router(), all, scans.apply(all), offers);
        this.dealer = new GroupDealer(ledger, members, log, scans);
        this.timer = new Alarm(parts.loop(), this::wake);
        this.linger = new Alarm(parts.loop(), this::wake);
    }

    String name() {
        return definition.name();
    }

    /** About how much heap its patterns and members take. */
    long heapBytes() {
        return ownBytes + (long) MEMBER_BYTES * members.size();
    }

    boolean isDeleted() {
        return deleted;
    }

    /** Asks for a turn to {@link #serve}. */
    void wake() {
        if (!deleted) {
            groups.enqueue(this);
        }
    }

    /** Adds a member, or throws if a limit forbids that. */
    GroupMember add(GroupFrames.Join request, ClientMembers client, Access access, Duration maxHold) {
        if (members.size() >= MAX_MEMBERS) {
            throw new SluiceException(
                    SluiceException.Reason.LIMIT,
                    "the " + label() + " has " + MAX_MEMBERS + " members, which is the limit; use several groups");
        }
        Requests.Subscribe terms = request.subscribe();
        var filter = new TagFilter(patterns, access);
        MemberState state = ledger.join(request.membership(), terms.credit(), rightsOf(filter));
        Duration length = Collections.min(List.of(terms.hold(), maxHold));
        var member = new GroupMember(terms.id(), this, client, state, filter, length, request.linger());
        members.add(member);
        linger.cancel();
        warnedOfLoss = false;
        fitHold();
        return member;
    }

    /** Takes back all that a member has. That costs each event an attempt, unless the error is null. */
    void remove(GroupMember member, @Nullable String error) {
        members.remove(member);
        member.onLeft();
        ledger.leave(member.state, error, parts.loop().nanoTime());
        dealer.forgetEmptySubgroups();
        if (!members.isEmpty()) {
            fitHold();
        } else if (error != null && !member.linger().isZero()) {
            linger.ensure(member.linger().toNanos());
        }
        wake();
    }

    /** Gives a member new rules, or throws if a limit forbids that. */
    void setAccess(GroupMember member, Access access) {
        boolean readsTheSame = access.receivesSameAs(member.filter.access());
        member.filter = new TagFilter(patterns, access);
        fitHold();
        if (!readsTheSame) {
            member.withdrawUnsent();
            ledger.setRights(member.state, rightsOf(member.filter));
            dealer.forgetEmptySubgroups();
        }
    }

    void onAnswer(GroupMember member, GroupFrames.Answer answer) {
        ledger.answer(
                member.state,
                answer.key(),
                answer.outcome(),
                answer.error(),
                parts.loop().nanoTime());
        wake();
    }

    /** Ends it and its memberships. */
    void delete(SluiceException reason) {
        deleted = true;
        List.copyOf(members).forEach(member -> member.client.end(member, reason));
        counter.leaveIndex();
        timer.cancel();
        linger.cancel();
    }

    /** Does one slice of dealing and one of counting, and says whether it could go on at once. */
    boolean serve(Slice dealing, Slice counting) {
        long now = parts.loop().nanoTime();
        servedAt = parts.router().routed();
        noteLosses();
        dealing.spend((long) MEMBER_COST * members.size());
        members.forEach(member -> recallIfLate(member, now));
        long dueIn = ledger.endBackoffs(now);
        if (groups.isDealing()) {
            dealer.deal(servedAt, groups.maxWeight(), now, dealing);
        }
        boolean more = counter.catchUp(counting) || dealing.isSpent();
        for (GroupMember member : members) {
            dueIn = Math.min(dueIn, ledger.nanosLeft(member.state, now));
        }
        setTimer(dueIn, now);
        long needed = unhandledFrom();
        if (needed != NOTHING) {
            parts.pacing().track(this);
        }
        if (servedAt - needed < parts.pacing().thresholds().stride()) {
            hold.setBehind(false);
        }
        return more;
    }

    /** Whether a member has something in flight, or could still be given something. */
    boolean hasWorkFor(GroupMember member) {
        Subgroup subgroup = member.state.subgroup();
        counter.sync();
        return member.state.inFlight() > 0
                || (groups.isDealing()
                        && !member.state.isStuck()
                        && (subgroup.hasReady()
                                || ledger.positions().of(subgroup)
                                        < parts.router().routed()));
    }

    /** Has each member's client look again whether a closing hub is done with it. */
    void nudgeClients() {
        members.forEach(member -> member.client.subscriber().askForTurn());
    }

    Status.Group status(Slice slice) {
        noteLosses();
        slice.spend(ledger.weight() / Long.BYTES + (long) MEMBER_COST * members.size());
        return new Status.Group(
                name(),
                definition.patterns(),
                definition.ordered(),
                members.stream().map(GroupMember::status).toList(),
                ledger.backlog(),
                ledger.redeliveries(),
                ledger.deadLetters(),
                ledger.lost(),
                parts.pacing().isWaitingFor(this));
    }

    @Override
    public Hold hold() {
        return hold;
    }

    @Override
    public long unreceivedFrom() {
        return NOTHING;
    }

    @Override
    public long unhandledFrom() {
        if (members.isEmpty() && !linger.isSet()) {
            return NOTHING;
        }
        counter.sync();
        long needed = ledger.neededFrom(log.oldest());
        return needed < parts.router().routed() ? needed : NOTHING;
    }

    @Override
    String label() {
        return "group " + Text.quote(name());
    }

    @Override
    void offer(long start, long end) {
        ledger.positions().count(start);
        offers.add(start);
        if (!members.isEmpty() || linger.isSet()) {
            parts.pacing().track(this);
        }
        wake();
    }

    @Override
    void leaveIndex() {
        counter.sync();
        counter.leaveIndex();
        parts.pacing().track(this);
        wake();
    }

    @Override
    PatternIndex.ClientSearch search() {
        return search;
    }

    @Override
    void forEachClient(Consumer<ClientFlow> action) {
        members.forEach(member -> action.accept(member.client.subscriber().flow()));
    }

    /** Members that are idle move past what is not theirs only when the group is served. */
    @Override
    void probe() {
        if (servedAt != parts.router().routed()) {
            wake();
        }
    }

    private void noteLosses() {
        counter.sync();
        if (ledger.onOldest(log.oldest()) && !warnedOfLoss) {
            warnedOfLoss = true;
            groups.warn("The " + label() + " has fallen behind the whole log and is losing events;"
                    + " give it more members or a longer log, or delete it");
        }
    }

    private void recallIfLate(GroupMember member, long now) {
        if (ledger.nanosLeft(member.state, now) <= 0) {
            String error = "the member " + member.client.subscriber().label() + " did not answer within "
                    + Deadline.spell(member.state.ackTimeout());
            groups.warn("In the " + label() + ", " + error + ", so its events go to others");
            ledger.expire(member.state, DeadLetters.asError(error), now);
            member.recall();
        }
    }

    /** A timer that is set for an earlier time stays, since ringing too early costs less than setting it for each event. */
    private void setTimer(long dueIn, long now) {
        if (dueIn != Long.MAX_VALUE && (!timer.isSet() || now + dueIn - timerNanos < 0)) {
            timer.cancel();
            timerNanos = now + dueIn;
            timer.ensure(dueIn);
        }
    }

    /** The group's hold is the longest of its members'. */
    private void fitHold() {
        Duration longest = members.stream()
                .map(GroupMember::hold)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        if (!longest.equals(hold.length())) {
            boolean republishes = hold.republishes();
            hold = Hold.ofGroup(longest);
            hold.setRepublishes(republishes);
        }
        parts.pacing().track(this);
        parts.pacing().updateSoon();
    }

    private static ReadRights rightsOf(TagFilter filter) {
        Access access = filter.access();
        List<String> rules = access.isUnrestricted()
                ? List.of("*")
                : access.receiveRules().stream().map(Glob::toString).toList();
        return new ReadRights(rules, tag -> filter.accepts(tag, tag.length));
    }
}
