/** Starts child processes, talks to them in lines and ends them. Each child has a thread that reads its output. */
@NullMarked
package dev.sluice.bench.process;

import org.jspecify.annotations.NullMarked;
