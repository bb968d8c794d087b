/**
 * The bookkeeping of groups: which events are taken, in flight, waiting for another attempt, or lost. It holds positions and
 * never events, and has no thread, clock or socket of its own. Each object belongs to the writer loop.
 */
@NullMarked
package dev.sluice.core.hub.group;

import org.jspecify.annotations.NullMarked;
