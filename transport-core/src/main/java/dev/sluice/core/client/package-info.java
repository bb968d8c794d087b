/**
 * The part of a client that no protocol changes: the publisher's queue, subscriptions' queues, handler threads,
 * reconnecting and closing. Users' threads and the loops meet here, under short locks.
 */
@NullMarked
package dev.sluice.core.client;

import org.jspecify.annotations.NullMarked;
