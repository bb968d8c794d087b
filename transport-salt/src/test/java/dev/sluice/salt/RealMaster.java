package dev.sluice.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.StateListener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A throw-away master of the installed Salt, confined to one directory and loopback, with a Salt client on its bus. */
final class RealMaster implements AutoCloseable {
    private final Path root;
    private final String address;
    private final List<Process> processes = new ArrayList<>();
    private String version = "";

    RealMaster(Path root, String ipcMode) throws IOException {
        this.root = root;
        int[] ports = freePorts(6);
        Files.writeString(root.resolve("master"), """
                root_dir: %s
                sock_dir: sockets
                user: %s
                id: master
                ipc_mode: %s
                interface: 127.0.0.1
                ipv6: false
                enable_fqdns_grains: false
                worker_threads: 3
                tcp_master_pub_port: %d
                tcp_master_pull_port: %d
                tcp_master_publish_pull: %d
                tcp_master_workers: %d
                publish_port: %d
                ret_port: %d
                """.formatted(
                        root,
                        System.getProperty("user.name"),
                        ipcMode,
                        ports[0],
                        ports[1],
                        ports[2],
                        ports[3],
                        ports[4],
                        ports[5]));
        address = ipcMode.equals("tcp")
                ? "salt://127.0.0.1?pub=" + ports[0] + "&pull=" + ports[1]
                : "salt:" + root.resolve("sockets");
    }

    /** Returns when Salt's client has heard itself on the bus. */
    void start() throws Exception {
        run("master");
        var up = new CountDownLatch(1);
        Options waiting = Options.defaults().with("lazy", "true").withListener((state, cause) -> {
            if (state == StateListener.State.CONNECTED) {
                up.countDown();
            }
        });
        try (Bus bus = Bus.connect(address, waiting)) {
            assertThat(up.await(90, TimeUnit.SECONDS)).as("the master is up").isTrue();
        }
        String ready = run("client").inputReader().readLine();
        assertThat(ready).startsWith("ready ");
        version = ready.substring("ready ".length());
    }

    /** Connects with the version that Salt gave, and with SALT_FRAMING if that is set. */
    Bus connect() {
        Options options = Options.defaults().with("version", version);
        String framing = System.getenv("SALT_FRAMING");
        return Bus.connect(address, framing == null ? options : options.with("framing", framing));
    }

    /** Kills Salt, which may be started again. */
    @Override
    public void close() {
        for (Process process : processes) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
        processes.clear();
    }

    private Process run(String role) throws Exception {
        String python = Objects.requireNonNull(System.getenv("SALT_PYTHON"), "set SALT_PYTHON to Salt's Python");
        Path script = Path.of(RealMaster.class.getResource("/salt_peer.py").toURI());
        Process process = new ProcessBuilder(python, script.toString(), role, root.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        processes.add(process);
        return process;
    }

    private static int[] freePorts(int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        }
        for (ServerSocket socket : sockets) {
            socket.close();
        }
        return sockets.stream().mapToInt(ServerSocket::getLocalPort).toArray();
    }
}
