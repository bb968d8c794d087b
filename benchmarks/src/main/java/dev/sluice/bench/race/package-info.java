/** Runs JMH benchmarks side by side, each in its own JVM, one iteration at a time. The caller's thread deals the turns. */
@NullMarked
package dev.sluice.bench.race;

import org.jspecify.annotations.NullMarked;
