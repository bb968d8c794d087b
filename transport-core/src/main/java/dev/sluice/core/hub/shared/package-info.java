/**
 * What both of a hub's loops use: settings, rules, clients' identities, and the few things by which one loop tells the
 * other. Each object is immutable or thread-safe, unless it says otherwise.
 */
@NullMarked
package dev.sluice.core.hub.shared;

import org.jspecify.annotations.NullMarked;
