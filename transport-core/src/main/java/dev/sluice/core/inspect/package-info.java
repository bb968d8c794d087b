/** What the {@code sluice} command needs of the engine: checking and printing a stopped store, on the caller's thread. */
@NullMarked
package dev.sluice.core.inspect;

import org.jspecify.annotations.NullMarked;
