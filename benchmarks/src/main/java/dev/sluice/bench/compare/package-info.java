/** The compare command: its workloads, targets, table and chart. It runs on the main thread. */
@NullMarked
package dev.sluice.bench.compare;

import org.jspecify.annotations.NullMarked;
