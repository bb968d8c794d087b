package dev.sluice.client;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import java.util.OptionalLong;

/** A gap in a mailbox. Gaps of one cause that follow each other merge, so that they take no memory to speak of. */
final class GapBatch extends DeliveryBatch {
    private final String via;
    private Gap gap;

    GapBatch(Gap gap, String via, Position after) {
        super(0, 0, after.epoch(), after.offset(), 0);
        this.gap = gap;
        this.via = via;
    }

    /** Takes in the next gap, if it has the same cause and came the same way. */
    boolean absorb(Gap later, String laterVia) {
        if (later.cause() != gap.cause() || !laterVia.equals(via)) {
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

    @Override
    protected String gapVia() {
        return via;
    }
}
