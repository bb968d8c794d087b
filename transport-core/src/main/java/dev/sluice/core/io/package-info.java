/**
 * What the engine needs of its surroundings: loops, connections, memory and worker threads. Loops and connections are
 * interfaces, so that the protocol also runs with no socket, thread or real clock.
 */
@NullMarked
package dev.sluice.core.io;

import org.jspecify.annotations.NullMarked;
