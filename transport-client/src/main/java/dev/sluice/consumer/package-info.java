/**
 * Recognises consumers: the threads that are handling an event of some bus in this process. What a consumer publishes
 * may pass a pause, since its own subscription cannot advance until it has. This package is no API.
 */
@NullMarked
package dev.sluice.consumer;

import org.jspecify.annotations.NullMarked;
