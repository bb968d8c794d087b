package dev.sluice.shaded;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, in processes that have only what an application would have. */
class ShadedJarIT {
    private static final String JAR = System.getProperty("shaded.jar");
    private static final String OLD_NETTY = "target/netty-4.1/*";
    private static final List<String> ON_EPOLL = List.of(
            "unix epoll OS_USER 200000",
            "tcp epoll NONE 200000",
            "tls epoll CERTIFICATE 200000",
            "[salt]",
            "trace t1, reply 42, present 1, lost 0");

    private static String tls;

    @TempDir
    Path directory;

    @BeforeAll
    static void issueCertificate() throws Exception {
        X509Bundle authority = new CertificateBuilder()
                .subject("CN=CA")
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        X509Bundle own = new CertificateBuilder()
                .subject("CN=web1")
                .addSanIpAddress("127.0.0.1")
                .buildIssuedBy(authority);
        tls = "cert=" + own.toTempCertChainPem() + "&key=" + own.toTempPrivateKeyPem() + "&ca="
                + authority.toTempRootCertPem();
    }

    @Test
    void itHasNothingThatCouldMeetTheApplicationsLibraries() throws IOException {
        try (var jar = new ZipFile(JAR)) {
            assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .contains("META-INF/native/libdev_sluice_shaded_netty_transport_native_epoll_aarch_64.so")
                    .doesNotContain("dev/sluice/Bus.class")
                    .filteredOn(name -> !name.matches("dev/sluice/.*|META-INF/(native/libdev_sluice_.*"
                            + "|services/dev\\.sluice\\..*|MANIFEST\\.MF|[\\w.-]+\\.txt)"))
                    .isEmpty();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void itRunsOnEpollBesideNetty41() throws Exception {
        Output output = run(NettyApplication.class, JAR + File.pathSeparator + OLD_NETTY);

        assertThat(output.lines).as(output.errors).containsSequence(ON_EPOLL);
        assertThat(output.lines).last().asString().startsWith("4.1.");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void itRunsOnEpollBesideNetty42() throws Exception {
        Output output = run(NettyApplication.class, entries("/io/netty/") + File.pathSeparator + JAR);

        assertThat(output.lines).as(output.errors).containsSequence(ON_EPOLL);
        assertThat(output.lines).last().asString().startsWith("4.2.");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void withNoOtherNettyItsFallbackNamesThePropertyThatItReads() throws Exception {
        String property = "-Ddev.sluice.shaded.io.netty.native.workdir";

        Output output = run(Application.class, JAR, property + "=/dev/null/unwritable");

        assertThat(output.lines).contains("unix nio OS_USER 200000", "tls nio CERTIFICATE 200000");
        assertThat(output.errors).contains("Falling back to nio", property + " to a directory");
    }

    @Test
    void theUnshadedJarsPointToItUnderNetty41() throws Exception {
        String unshaded = entries("/transport-(client|core|unix|tcp)/|/agrona/");

        Output output = run(Application.class, unshaded + File.pathSeparator + OLD_NETTY);

        assertThat(output.errors).contains("SluiceException", "needs Netty 4.2", "dev.sluice:transport-shaded");
    }

    private Output run(Class<?> main, String transports, String... flags) throws Exception {
        String beside = entries("/transport-api/|/msgpack-core/|/org/slf4j/|/test-classes");
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(flags));
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", transports + File.pathSeparator + beside));
        command.addAll(List.of(main.getName(), directory.toString(), tls));
        Path out = directory.resolve("out");
        Path err = directory.resolve("err");
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(120, SECONDS)).as("it ends").isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Output(Files.readAllLines(out), Files.readString(err));
    }

    /** The entries of this test's class path that contain a match. */
    private static String entries(String regex) {
        return String.join(
                File.pathSeparator,
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                        .filter(entry -> entry.matches(".*(" + regex + ").*"))
                        .toList());
    }

    private record Output(List<String> lines, String errors) {}
}
