/** The README's example and the recipes. Each class stands alone, to be copied, and runs on its caller's thread. */
@NullMarked
package dev.sluice.examples;

import org.jspecify.annotations.NullMarked;
