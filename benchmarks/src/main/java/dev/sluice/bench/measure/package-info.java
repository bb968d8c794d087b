/** The measure command: Sluice alone. Each measurement has a JVM to itself and runs on its main thread. */
@NullMarked
package dev.sluice.bench.measure;

import org.jspecify.annotations.NullMarked;
