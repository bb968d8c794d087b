package dev.sluice.contract.socket;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.Method;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A child JVM whose threads can be stopped one by one, which shows what each is needed for. */
record Debugger(Child child, VirtualMachine vm) {
    static Debugger launch(Rig rig, Class<?> main, String... arguments)
            throws IOException, IllegalConnectorArgumentsException {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketListen"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        Objects.requireNonNull(settings.get("localAddress")).setValue("127.0.0.1");
        Objects.requireNonNull(settings.get("timeout")).setValue(Long.toString(Await.PATIENCE.toMillis()));
        String listening = connector.startListening(settings);
        try {
            String agent = "-agentlib:jdwp=transport=dt_socket,suspend=n,address=127.0.0.1"
                    + listening.substring(listening.lastIndexOf(':'));
            Child child = Child.start(rig, Child.java(List.of(agent), main, arguments));
            return new Debugger(child, connector.accept(settings));
        } finally {
            connector.stopListening(settings);
        }
    }

    /** Stops the one thread whose name starts so, while it waits for I/O and therefore holds no lock that others need. */
    ThreadReference freeze(String prefix) {
        List<ThreadReference> named = vm.allThreads().stream()
                .filter(thread -> thread.name().startsWith(prefix))
                .toList();
        if (named.size() != 1) {
            throw new AssertionError("expected one thread named " + prefix + " but found " + named);
        }
        ThreadReference loop = named.get(0);
        Await.until(prefix + " waits for I/O", () -> freezeIfWaiting(loop));
        return loop;
    }

    private static boolean freezeIfWaiting(ThreadReference loop) {
        loop.suspend();
        try {
            Method top = loop.frame(0).location().method();
            if (top.isNative() && top.name().matches("(?i).*(wait|poll).*")) {
                return true;
            }
        } catch (IncompatibleThreadStateException e) {
            throw new AssertionError(e);
        }
        loop.resume();
        return false;
    }
}
