package dev.sluice.client;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import java.util.OptionalLong;

/** A gap in a mailbox. Gaps of one cause that follow each other merge, so that they take no memory to speak of. */
final class GapBatch extends DeliveryBatch {
    private Gap gap;

    GapBatch(Gap gap, Position after) {
        super(0, 0, after.epoch(), after.offset(), 0);
        this.gap = gap;
    }

    /** Takes in the next gap, if it has the same cause. */
    boolean absorb(Gap later) {
        if (later.cause() != gap.cause()) {
            return false;
        }
        boolean exact = gap.lost().isPresent() && later.lost().isPresent();
        gap = new Gap(
                gap.cause(),
                exact ? OptionalLong.of(gap.lost().getAsLong() + later.lost().getAsLong()) : OptionalLong.empty());
        return true;
    }

    @Override
    protected Delivery delivery() {
        return gap;
    }
}
