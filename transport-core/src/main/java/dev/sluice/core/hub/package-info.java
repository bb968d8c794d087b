/**
 * The hub, without sockets. The reader loop takes events from pull connections into the log. The writer loop follows the
 * log, feeds subscriptions, and decides what may be appended and evicted. They share only the log, the gate and the roster.
 */
@NullMarked
package dev.sluice.core.hub;

import org.jspecify.annotations.NullMarked;
