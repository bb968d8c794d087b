/** The ring of events and its index. The reader loop writes at the head; the writer loop reads, and moves the tail. */
@NullMarked
package dev.sluice.core.hub.log;

import org.jspecify.annotations.NullMarked;
