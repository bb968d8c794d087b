/**
 * Addresses, sockets and TLS for {@code tcp://} and {@code tls://}. Settings and files are read on the caller's thread,
 * channel handlers run on their connection's loop, and name lookups, key managers and trust managers run on workers.
 */
@NullMarked
package dev.sluice.tcp;

import org.jspecify.annotations.NullMarked;
