package dev.sluice.unix;

import dev.sluice.SluiceException;
import dev.sluice.core.net.Binding;
import dev.sluice.core.net.Io;
import dev.sluice.core.wire.Role;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Holds a hub's directory for as long as the hub runs. It takes the lock and puts the files in place, does so again when
 * they vanish, and gives the address up if another has taken it. Thread-safe, and never used on a loop.
 */
final class UnixBinder {
    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration REPAIR_PATIENCE = Duration.ofMillis(500);
    private static final Duration POLL = Duration.ofMillis(10);

    private final BusDirectory directory;
    private final Binding.Site site;
    private final SocketFiles sockets;
    private final PidFile pid;
    private @Nullable HubLock lock;
    private boolean pidProblemTold;
    private boolean released;

    UnixBinder(BusDirectory directory, Settings settings, Binding.Site site) {
        this.directory = directory;
        this.site = site;
        this.sockets = new SocketFiles(directory, settings, site);
        this.pid = new PidFile(directory.pid());
    }

    synchronized Binding bind(String address) {
        boolean bound = false;
        try {
            directory.prepare(sockets.admitOthers());
            List<Role> roles = List.of(Role.values());
            Deadline patience = Deadline.after(PATIENCE);
            // The holder writes its pid just after it takes the lock, and may also be just letting go.
            while (!tryClaim(roles)) {
                Optional<Long> holder = PidFile.read(directory.pid());
                if (holder.flatMap(ProcessHandle::of).isPresent() || patience.leftNanos() == 0) {
                    throw taken(holder);
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
            pid.write();
            sockets.place(roles);
            bound = true;
        } catch (IOException e) {
            throw explain(e);
        } finally {
            if (!bound) {
                release();
            }
        }
        if (site.io() == Io.KQUEUE) {
            site.warn("With io=kqueue no sender on " + Text.escape(address)
                    + " is verified, so any rule denies them all; use io=auto");
        }
        site.watch(CHECK_EVERY, this::check);
        return new Binding(address, this::release);
    }

    /** Takes the lock unless it is held, and says whether these sockets may be replaced. If not, it holds no lock. */
    private boolean tryClaim(List<Role> roles) throws IOException {
        if (lock == null || !lock.isInPlace()) {
            unlock();
            lock = HubLock.tryAcquire(directory.lock());
        }
        if (lock != null && sockets.isAnyServed(roles)) {
            unlock();
        }
        return lock != null;
    }

    /** A failure has to last, since a clean-up may be under way, or a starting hub may hold the lock for a moment. */
    private synchronized void check() {
        for (Deadline patience = Deadline.after(REPAIR_PATIENCE); !released; LockSupport.parkNanos(POLL.toNanos())) {
            boolean last = patience.leftNanos() == 0;
            try {
                repair();
                return;
            } catch (IOException | SluiceException e) {
                if (last) {
                    throw e instanceof IOException io ? explain(io) : (SluiceException) e;
                }
            }
        }
    }

    private void repair() throws IOException {
        List<Role> missing = sockets.missing();
        if (!missing.isEmpty() || lock == null || !lock.isInPlace()) {
            directory.prepare(sockets.admitOthers());
            if (!tryClaim(missing)) {
                throw taken(pid.isInPlace() ? Optional.empty() : PidFile.read(directory.pid()));
            }
            sockets.place(missing);
            site.warn("Put back files in " + BusDirectory.quote(directory.path())
                    + " that were deleted or replaced; keep clean-up jobs away from it");
        }
        repairPid();
    }

    /** No client needs the pid file, so a full disk or a foreign file there does not stop the hub. */
    private void repairPid() {
        try {
            if (!pid.isInPlace()) {
                pid.write();
                pidProblemTold = false;
            }
        } catch (IOException | SluiceException e) {
            if (!pidProblemTold) {
                site.warn("Cannot put back " + BusDirectory.quote(directory.pid()) + ": " + e.getMessage());
            }
            pidProblemTold = true;
        }
    }

    private synchronized void release() {
        released = true;
        try {
            try {
                sockets.remove();
                pid.remove();
            } finally {
                unlock();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger("dev.sluice.hub")
                    .warn(
                            "Could not tidy {}, which harms no later hub: {}",
                            BusDirectory.quote(directory.path()),
                            Text.escape(e.toString()));
        }
    }

    private void unlock() throws IOException {
        HubLock held = lock;
        lock = null;
        if (held != null) {
            held.release();
        }
    }

    private SluiceException taken(Optional<Long> holder) {
        String who = holder.map(number ->
                        "pid " + number + (number == ProcessHandle.current().pid() ? ", this very process" : ""))
                .orElse("pid unknown");
        return BusDirectory.cannotBind(
                "another hub (" + who + ") owns " + BusDirectory.quote(directory.path())
                        + "; connect to it, stop it, or use another directory",
                null);
    }

    private SluiceException explain(IOException failure) {
        if (failure instanceof AccessDeniedException denied) {
            return new SluiceException(
                    SluiceException.Reason.DENIED,
                    "permission denied on " + Text.quote(String.valueOf(denied.getFile()))
                            + "; run the hub as the directory's owner",
                    failure);
        }
        return BusDirectory.cannotBind(
                "cannot bind in " + BusDirectory.quote(directory.path()) + ": " + Text.escape(failure.toString()),
                failure);
    }
}
