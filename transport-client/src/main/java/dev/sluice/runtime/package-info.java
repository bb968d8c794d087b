/** Worker threads, deadlines, logging and closing, which a bus and a hub share. It is no API. Any thread may call. */
@NullMarked
package dev.sluice.runtime;

import org.jspecify.annotations.NullMarked;
