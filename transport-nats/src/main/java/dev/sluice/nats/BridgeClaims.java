package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readString;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeState;
import dev.sluice.client.BridgeStep;
import dev.sluice.syntax.Text;
import io.nats.client.support.JsonValue;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The states of the bridges into this bus. Each is kept in one of the {@link Records}, which is written only if nobody else
 * has written it meanwhile. That is how a bridge learns that another has claimed its name.
 */
final class BridgeClaims {
    /** A busy bridge saves its cursor after this many steps, and any other after each. */
    private static final int MAX_UNSAVED = 64;

    private final Context context;
    private final Records records;
    private final Map<String, Held> held = new HashMap<>();

    BridgeClaims(Context context) {
        this.context = context;
        this.records = new Records(context);
    }

    /** The failure of a step whose bridge must claim its name again. */
    static SluiceException lost(BridgeStep step) {
        return new SluiceException(
                Reason.UNREACHABLE, "the bridge " + Text.quote(step.claim().name()) + " has to claim its name again");
    }

    void claim(BridgeClaim claim, CompletableFuture<BridgeState> answer) {
        context.stream().ask(view -> {
            if (!answer.isDone()) {
                records.read(
                        view,
                        keyOf(claim),
                        found -> replace(view, found, claim, answer),
                        reply -> onFailed(reply, claim, answer));
            }
        });
    }

    boolean isNext(BridgeStep step) {
        Held own = held.get(step.claim().name());
        return own != null && !own.stale && own.epoch == context.stream().epoch() && own.state.isNext(step);
    }

    /**
     * Moves a bridge's cursor past a step, and then says whether its claim still holds.
     *
     * @param followed whether its next step is queued already, so that saving can be put off
     */
    void take(BridgeStep step, boolean followed, Consumer<Boolean> then) {
        if (!isNext(step)) {
            then.accept(false);
            return;
        }
        Held own = Objects.requireNonNull(held.get(step.claim().name()));
        own.state = own.state.after(step);
        if (followed && ++own.unsaved < MAX_UNSAVED) {
            then.accept(true);
            return;
        }
        own.unsaved = 0;
        context.stream()
                .withView(view -> records.write(
                        view,
                        keyOf(step.claim()),
                        own.revision,
                        json(own.state, own.epoch),
                        revision -> {
                            own.revision = revision;
                            then.accept(true);
                        },
                        reply -> {
                            own.stale = true;
                            then.accept(false);
                        }));
    }

    private void replace(
            StreamView view, Records.Found found, BridgeClaim claim, CompletableFuture<BridgeState> answer) {
        BridgeState next;
        try {
            next = newest(found.value(), view.epoch(), held.get(claim.name())).claimedBy(claim);
        } catch (SluiceException fenced) {
            answer.completeExceptionally(fenced);
            return;
        }
        records.write(
                view,
                keyOf(claim),
                found.revision(),
                json(next, view.epoch()),
                revision -> {
                    held.put(claim.name(), new Held(next, view.epoch(), revision));
                    answer.complete(next);
                },
                reply -> onFailed(reply, claim, answer));
    }

    /** The saved state, with the steps that this bus has taken since. */
    private static BridgeState newest(JsonValue saved, long epoch, @Nullable Held own) {
        long holder = readLong(saved, "holder", 0);
        long generation = readLong(saved, "generation", 0);
        long number = readLong(saved, "number", 0);
        return own != null && own.epoch == epoch && own.state.holder() == holder && own.state.number() > number
                ? new BridgeState(holder, generation, own.state.number(), own.state.cursor())
                : new BridgeState(holder, generation, number, readString(saved, "cursor", ""));
    }

    private void onFailed(Reply reply, BridgeClaim claim, CompletableFuture<BridgeState> answer) {
        if (reply.errorCode() == Records.CHANGED) {
            claim(claim, answer);
        } else if (reply.isRefusal()) {
            answer.completeExceptionally(reply.failure("claim the bridge's name " + Text.quote(claim.name())));
        } else {
            context.loop().after(StreamReader.PAUSE, () -> claim(claim, answer));
        }
    }

    private static String keyOf(BridgeClaim claim) {
        return "bridge." + Names.token(claim.name());
    }

    private static MapBuilder json(BridgeState state, long epoch) {
        return Records.valueIn(epoch)
                .put("holder", state.holder())
                .put("generation", state.generation())
                .put("number", state.number())
                .put("cursor", state.cursor());
    }

    /** A name that a bridge into this bus has claimed. */
    private static final class Held {
        final long epoch;
        BridgeState state;
        long revision;
        int unsaved;

        /** Whether the record may no longer have that revision. */
        boolean stale;

        Held(BridgeState state, long epoch, long revision) {
            this.state = state;
            this.epoch = epoch;
            this.revision = revision;
        }
    }
}
