/** Version 1 of the wire protocol, as docs/protocol.md describes it: bytes in, frames out. Runs on the caller's loop. */
@NullMarked
package dev.sluice.core.wire;

import org.jspecify.annotations.NullMarked;
