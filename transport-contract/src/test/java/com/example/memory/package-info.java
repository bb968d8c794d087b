/**
 * The {@code memory:} transport, built on the public API and SPI alone to show that they suffice. All state of one address
 * is guarded by that address's {@code Place}; user code runs on threads of its own, outside that lock.
 */
@NullMarked
package com.example.memory;

import org.jspecify.annotations.NullMarked;
