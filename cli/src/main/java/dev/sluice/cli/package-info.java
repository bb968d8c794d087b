/** The commands, one class each, on the public API alone. A command runs on the main thread; a signal interrupts it. */
@NullMarked
package dev.sluice.cli;

import org.jspecify.annotations.NullMarked;
