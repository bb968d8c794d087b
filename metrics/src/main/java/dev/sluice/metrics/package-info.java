/**
 * Shows a bus or a hub to Micrometer. Values are read on the thread that asks the registry for them, so events cost nothing
 * more. No meter is named or tagged after a client, a pattern or an event, so their number is fixed.
 */
@NullMarked
package dev.sluice.metrics;

import org.jspecify.annotations.NullMarked;
