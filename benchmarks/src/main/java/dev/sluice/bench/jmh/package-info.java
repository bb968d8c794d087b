/** The JMH benchmarks and the work that they share. JMH's threads publish. */
@NullMarked
package dev.sluice.bench.jmh;

import org.jspecify.annotations.NullMarked;
