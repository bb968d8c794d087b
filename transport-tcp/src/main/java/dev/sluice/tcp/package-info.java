/**
 * Addresses, sockets and TLS for {@code tcp://} and {@code tls://}. Settings and files are first read on the caller's
 * thread, and channel handlers run on their connection's loop. Name lookups, key managers, trust managers and later reads
 * of the files run on workers.
 */
@NullMarked
package dev.sluice.tcp;

import org.jspecify.annotations.NullMarked;
