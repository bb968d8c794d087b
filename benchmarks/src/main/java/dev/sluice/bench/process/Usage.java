package dev.sluice.bench.process;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JVM has used so far. A child answers a question that is one of these names with the figure. */
public enum Usage {
    /** Nanoseconds of CPU, of the whole process. */
    CPU,
    /** Nanoseconds of CPU of the children that have ended, in steps of 10 ms; NaN except on Linux. */
    CHILDREN_CPU,
    /** Nanoseconds for which a virtual machine's host kept its cores waiting, summed over them; NaN except on Linux. */
    STOLEN,
    /** Bytes allocated on the heap by Sluice's living threads. */
    ALLOCATED,
    /** Bytes of heap in use after a full collection. */
    LIVE_HEAP,
    /** Resident bytes; NaN except on Linux. */
    RESIDENT,
    /** The most resident bytes ever; NaN except on Linux. */
    PEAK_RESIDENT;

    /** The figure for a child. */
    public double of(Child child) throws IOException, InterruptedException {
        return Double.parseDouble(child.ask(name(), Child.PATIENCE));
    }

    /** Answers the parent's question about this JVM. */
    public static void answer(String question) throws IOException {
        Parent.answer(Double.toString(valueOf(question).here()));
    }

    /** The figure for this JVM. */
    public double here() throws IOException {
        return switch (this) {
            case CPU ->
                (double) ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos();
            case CHILDREN_CPU -> childrenCpu();
            case STOLEN -> stolen();
            case ALLOCATED ->
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().startsWith("sluice-"))
                        .mapToDouble(Usage::allocatedBy)
                        .sum();
            case LIVE_HEAP -> {
                ManagementFactory.getMemoryMXBean().gc();
                yield (double)
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            }
            case RESIDENT -> kernelFigure("VmRSS");
            case PEAK_RESIDENT -> kernelFigure("VmHWM");
        };
    }

    /** Bytes allocated on the heap by one thread. */
    @SuppressWarnings("deprecation") // Java 17 has no Thread.threadId.
    public static double allocatedBy(Thread thread) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return (double) Math.max(0, threads.getThreadAllocatedBytes(thread.getId()));
    }

    /** The user and system times are the 14th and 15th fields after the program's name. */
    private static double childrenCpu() throws IOException {
        Path stat = Path.of("/proc/self/stat");
        if (!Files.exists(stat)) {
            return Double.NaN;
        }
        String[] fields = Files.readString(stat).replaceFirst(".*\\) ", "").split(" ", -1);
        return (Double.parseDouble(fields[13]) + Double.parseDouble(fields[14])) * 1e7;
    }

    /** The eighth figure of the first line, in steps of 10 ms. */
    private static double stolen() throws IOException {
        Path stat = Path.of("/proc/stat");
        return Files.exists(stat) ? Double.parseDouble(Files.readString(stat).split("\\s+", 10)[8]) * 1e7 : Double.NaN;
    }

    private static double kernelFigure(String name) throws IOException {
        Path status = Path.of("/proc/self/status");
        Matcher line =
                Pattern.compile(name + ":\\s+(\\d+) kB").matcher(Files.exists(status) ? Files.readString(status) : "");
        return line.find() ? Double.parseDouble(line.group(1)) * 1024 : Double.NaN;
    }
}
