/**
 * Makes a {@link dev.sluice.Bus} out of a transport's {@link dev.sluice.client.Session}. The session moves events to and
 * from a hub. This package does the rest: the publish queue, receipts, handlers, inboxes, listeners and closing. Start at
 * {@link dev.sluice.client.Client#connect}.
 *
 * <p>Users' threads and the transport's meet here, under short locks. No user code runs on a transport's thread.
 */
@NullMarked
package dev.sluice.client;

import org.jspecify.annotations.NullMarked;
