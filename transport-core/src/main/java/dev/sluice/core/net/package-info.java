/**
 * Netty under the engine: loops, links, dialling and accepting, and what a socket transport implements. Nothing else in
 * the core knows of Netty.
 */
@NullMarked
package dev.sluice.core.net;

import org.jspecify.annotations.NullMarked;
