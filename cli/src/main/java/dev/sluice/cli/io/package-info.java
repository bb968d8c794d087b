/** Standard streams and text files, whatever the locale. They belong to the main thread; any thread may write a note. */
@NullMarked
package dev.sluice.cli.io;

import org.jspecify.annotations.NullMarked;
