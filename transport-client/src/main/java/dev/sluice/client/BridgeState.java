package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.syntax.Text;

/**
 * What a target keeps for one bridge's name, and the rules by which that changes.
 *
 * @param holder the run of the bridge that has claimed the name last
 * @param generation rises with each claim
 * @param number that of the last step taken, or zero
 * @param cursor the source's cursor after that step; empty if there is none
 */
public record BridgeState(long holder, long generation, long number, String cursor) {
    /** The state of a name that nobody has claimed. */
    public static final BridgeState NONE = new BridgeState(0, 0, 0, "");

    /**
     * The state after a claim, which fences all earlier ones.
     *
     * @throws SluiceException with {@code CLOSED} if another bridge has claimed the name since this one did
     */
    public BridgeState claimedBy(BridgeClaim claim) {
        if (claim.generation() > 0 && claim.holder() != holder && claim.generation() < generation) {
            throw new SluiceException(
                    SluiceException.Reason.CLOSED,
                    "another bridge has claimed the name " + Text.quote(claim.name())
                            + " at the target; give each bridge a name of its own");
        }
        return new BridgeState(claim.holder(), Math.max(generation, claim.generation()) + 1, number, cursor);
    }

    /** Whether a step under the latest claim was taken already. */
    public boolean hasTaken(BridgeStep step) {
        return isHeldBy(step) && step.number() <= number;
    }

    /** Whether the target may take this step now. Any other must fail. */
    public boolean isNext(BridgeStep step) {
        return isHeldBy(step) && step.number() == number + 1;
    }

    /** The state after the next step. */
    public BridgeState after(BridgeStep step) {
        return new BridgeState(holder, generation, step.number(), step.cursor());
    }

    private boolean isHeldBy(BridgeStep step) {
        return generation > 0 && step.claim().holder() == holder && step.claim().generation() == generation;
    }
}
