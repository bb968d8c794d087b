/**
 * A client's side of Sluice's own protocol, without sockets. Its pull connection lives on the writer loop and its pub
 * connection on the reader loop.
 */
@NullMarked
package dev.sluice.core.session;

import org.jspecify.annotations.NullMarked;
