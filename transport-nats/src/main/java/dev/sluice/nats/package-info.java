/**
 * Sluice on a NATS JetStream stream. Each bus has one {@code Loop}, whose thread owns all the state here unless a class
 * says otherwise. Nothing in this package is API.
 */
@NullMarked
package dev.sluice.nats;

import org.jspecify.annotations.NullMarked;
