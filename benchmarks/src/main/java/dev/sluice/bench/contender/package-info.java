/** The buses under test, behind one interface. One thread publishes, and each bus delivers on threads of its own. */
@NullMarked
package dev.sluice.bench.contender;

import org.jspecify.annotations.NullMarked;
