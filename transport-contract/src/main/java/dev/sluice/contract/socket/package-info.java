/**
 * The part of the contract that needs sockets and processes, for transports on Sluice's own engine and wire protocol. Cases
 * run on JUnit's thread, one at a time; each {@code *Program} is the main class of a child JVM.
 */
@NullMarked
package dev.sluice.contract.socket;

import org.jspecify.annotations.NullMarked;
