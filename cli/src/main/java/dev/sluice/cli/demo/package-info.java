/** An example to copy: a master and its agent processes. Agents work in handlers, and the master on its main thread. */
@NullMarked
package dev.sluice.cli.demo;

import org.jspecify.annotations.NullMarked;
