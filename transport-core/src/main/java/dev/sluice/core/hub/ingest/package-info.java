/** Takes events from publishers' connections into the log, and answers for each. It belongs to the reader loop. */
@NullMarked
package dev.sluice.core.hub.ingest;

import org.jspecify.annotations.NullMarked;
