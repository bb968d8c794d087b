/**
 * The contract suite and its fixtures, on the public API alone. A transport's test extends {@code BusContract}. Cases run
 * on JUnit's thread and wait on conditions; a deadline only guards against a hang.
 */
@NullMarked
package dev.sluice.contract;

import org.jspecify.annotations.NullMarked;
