/**
 * The API: {@link dev.sluice.Hub} owns an address, and {@link dev.sluice.Bus} publishes and subscribes there. Every type is
 * thread-safe or immutable. Threads belong to the transports, but for one that a gather starts to publish its job.
 *
 * <p>Later versions may add default methods to interfaces, constants to enums, and components to records, whose present
 * constructors stay. So give a switch a default, and read a record through its accessors rather than a record pattern.
 */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
