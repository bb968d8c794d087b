package dev.sluice.client;

import dev.sluice.Payload;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The queued events, held by reference in a ring of small pages. A page is used once, because the default collector makes
 * each store of a new object into an old array cost a memory fence.
 *
 * <p>The outbox's lock guards all changes. A full ring is replaced rather than changed, so a session may read the slots
 * that it saw filled without the lock, until it settles them.
 */
final class Slots {
    private static final int PAGE_SHIFT = 6;
    private static final int PAGE_SIZE = 1 << PAGE_SHIFT;

    private volatile @Nullable Page[] ring = new Page[2];

    /** The tag of the event with this number. */
    String tag(long number) {
        return Objects.requireNonNull(page(number).tags[slot(number)]);
    }

    /** The payload of the event with this number. */
    Payload payload(long number) {
        return Objects.requireNonNull(page(number).payloads[slot(number)]);
    }

    /** The extras of the event with this number, if it has any. */
    @Nullable
    Extras extras(long number) {
        return page(number).extras[slot(number)];
    }

    /** Adds the event that follows the last one. */
    void add(long number, String tag, Payload payload, @Nullable Extras extras, int signedCost) {
        int slot = slot(number);
        Page page = slot == 0 ? addPage(number) : page(number);
        page.tags[slot] = tag;
        page.payloads[slot] = payload;
        page.extras[slot] = extras;
        page.costs[slot] = signedCost;
    }

    /** The signed cost of the event with this number. */
    int cost(long number) {
        return page(number).costs[slot(number)];
    }

    /** Lets go of the events from the oldest up to a number. */
    void remove(long first, long stop) {
        long lastPageStart = stop - slot(stop);
        for (long number = first - slot(first); number < lastPageStart; number += PAGE_SIZE) {
            ring[place(number, ring.length)] = null;
        }
        for (long number = Math.max(first, lastPageStart); number < stop; number++) {
            Page page = page(number);
            page.tags[slot(number)] = null;
            page.payloads[slot(number)] = null;
            page.extras[slot(number)] = null;
        }
    }

    private Page addPage(long number) {
        @Nullable Page[] full = ring;
        if (full[place(number, full.length)] != null) {
            @Nullable Page[] larger = new Page[2 * full.length];
            for (long earlier = number - (long) full.length * PAGE_SIZE; earlier < number; earlier += PAGE_SIZE) {
                larger[place(earlier, larger.length)] = page(earlier);
            }
            ring = larger;
        }
        var page = new Page();
        ring[place(number, ring.length)] = page;
        return page;
    }

    private Page page(long number) {
        @Nullable Page[] pages = ring;
        return Objects.requireNonNull(pages[place(number, pages.length)]);
    }

    private static int place(long number, int pages) {
        return (int) (number >>> PAGE_SHIFT) & (pages - 1);
    }

    private static int slot(long number) {
        return (int) number & (PAGE_SIZE - 1);
    }

    private static final class Page {
        final @Nullable String[] tags = new String[PAGE_SIZE];
        final @Nullable Payload[] payloads = new Payload[PAGE_SIZE];
        final @Nullable Extras[] extras = new Extras[PAGE_SIZE];

        /** Negative for a consumer's event. */
        final int[] costs = new int[PAGE_SIZE];
    }
}
