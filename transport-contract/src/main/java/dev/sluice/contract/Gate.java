package dev.sluice.contract;

import java.util.concurrent.CountDownLatch;

/** Parks handlers until the test lets them go on. Thread-safe. */
public final class Gate implements AutoCloseable {
    private final CountDownLatch opened = new CountDownLatch(1);
    private volatile boolean reached;

    Gate() {}

    /** Waits until the gate is open. */
    public void pass() throws InterruptedException {
        reached = true;
        opened.await();
    }

    /** Waits until some thread has come to the gate. */
    public void awaitArrival() {
        Await.until("a thread reaches the gate", () -> reached);
    }

    /** Lets everyone pass from now on. */
    public void open() {
        opened.countDown();
    }

    /** Opens the gate for good, so that nobody is left behind it. */
    @Override
    public void close() {
        open();
    }
}
