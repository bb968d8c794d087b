/** Checks on the repository as a whole: its manual and its boundaries. They run on JUnit's thread. */
package dev.sluice.project;
