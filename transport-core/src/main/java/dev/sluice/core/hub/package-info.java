/**
 * The hub, without sockets. This package greets new connections and wires the parts together. An event passes through
 * {@code ingest}, {@code log} and {@code deliver}, at the pace that {@code flow} sets.
 */
@NullMarked
package dev.sluice.core.hub;

import org.jspecify.annotations.NullMarked;
