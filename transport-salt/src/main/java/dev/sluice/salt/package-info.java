/**
 * A client for Salt's event sockets. Frames are built on the publishing thread, written on the client writer loop and
 * read on the client reader loop.
 */
@NullMarked
package dev.sluice.salt;

import org.jspecify.annotations.NullMarked;
