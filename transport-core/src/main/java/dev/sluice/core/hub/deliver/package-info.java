/**
 * Follows the log, matches its events to subscriptions and sends them, and drops the oldest events as far as flow control
 * allows. It belongs to the writer loop, which works in passes of bounded length.
 */
@NullMarked
package dev.sluice.core.hub.deliver;

import org.jspecify.annotations.NullMarked;
