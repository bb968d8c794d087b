/**
 * The {@code memory:} transport, built on the public API and the {@code Session} SPI alone to show that they suffice. It is
 * written to be read, not to be fast: one lock guards every hub.
 */
@NullMarked
package com.example.memory;

import org.jspecify.annotations.NullMarked;
