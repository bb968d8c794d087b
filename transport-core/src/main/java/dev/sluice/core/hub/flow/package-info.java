/**
 * All of flow control: positions and times go in, and limits come out. It has no thread, clock or socket of its own.
 * Each object belongs to the loop that made it, except {@code Limits} and {@code Thresholds}, which never change.
 */
@NullMarked
package dev.sluice.core.hub.flow;

import org.jspecify.annotations.NullMarked;
