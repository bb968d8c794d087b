package dev.sluice.project;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.AndFullName.Predicates.fullNameMatching;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundariesTest {
    private static final JavaClasses LIBRARIES = new ClassFileImporter()
            .importPaths(Stream.of("api", "client", "core", "unix", "tcp", "salt", "nats")
                    .map(name -> Repository.ROOT.resolve("transport-" + name + "/target/classes"))
                    .toList());

    /** Agrona's other classes, its buffers and queues among them, fail without {@code --add-exports}. */
    private static final String FLAG_FREE_AGRONA = "org\\.agrona\\.(collections\\.(Int|Long)2ObjectHashMap"
            + "|concurrent\\.(\\w*IdleStrategy|AgentRunner|CachedEpochClock)|DeadlineTimerWheel|CloseHelper)(\\$.*)?";

    private static final String PROCESS_WIDE = "java\\.lang\\.(System\\.(set\\w+|clearProperty|getProperties|exit)"
            + "|Runtime\\.(exit|halt|addShutdownHook))\\(.*|sun\\.misc\\.Signal.*";

    @Test
    void packagesDependInOneDirection() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(LIBRARIES);
    }

    @Test
    void theApiKnowsNoImplementation() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sluice", "dev.sluice.syntax")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.sluice..")
                        .and(not(resideInAnyPackage("dev.sluice", "dev.sluice.syntax"))))
                .check(LIBRARIES);
    }

    @Test
    void theApisSignaturesNameOnlyItselfAndTheJdk() {
        assertThat(LIBRARIES.that(resideInAnyPackage("dev.sluice", "dev.sluice.syntax")))
                .filteredOn(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(BoundariesTest::signatureTypes)
                .contains("java.time.Duration", "dev.sluice.Payload")
                .allMatch(name -> name.matches("(java|javax|dev\\.sluice)\\..*|[a-z]+"));
    }

    @Test
    void agronaNeedsNoJvmFlag() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("org.agrona..").and(not(nameMatching(FLAG_FREE_AGRONA))))
                .check(LIBRARIES);
    }

    @Test
    void noOtherLibraryBringsJnats() {
        assertThat(Repository.filesEndingIn("pom.xml"))
                .filteredOn(pom -> Repository.read(pom).matches("(?s).*<artifactId>(jnats|transport-nats)<.*"))
                .map(pom -> Repository.ROOT.relativize(pom).toString())
                .containsExactlyInAnyOrder("pom.xml", "transport-nats/pom.xml", "cli/pom.xml", "benchmarks/pom.xml");
    }

    @Test
    void theCoreSaysNothingAboutSalt() {
        Path core = Repository.ROOT.resolve("transport-core/src/main");
        assertThat(Repository.filesEndingIn(".java"))
                .filteredOn(file -> file.startsWith(core) && !file.endsWith("module-info.java"))
                .isNotEmpty()
                .filteredOn(file -> Repository.read(file).matches("(?is).*salt.*"))
                .isEmpty();
    }

    @Test
    void theLibrariesLeaveTheProcessAlone() {
        NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(LIBRARIES);
        noClasses()
                .should()
                .accessTargetWhere(target(fullNameMatching(PROCESS_WIDE)))
                .check(LIBRARIES);
    }

    private static List<String> signatureTypes(JavaClass type) {
        var types = new ArrayList<JavaType>(type.getInterfaces());
        type.getSuperclass().ifPresent(types::add);
        for (JavaMember member : type.getMembers()) {
            if (member.getModifiers().contains(JavaModifier.PUBLIC)
                    || member.getModifiers().contains(JavaModifier.PROTECTED)) {
                types.addAll(member.getAllInvolvedRawTypes());
                if (member instanceof JavaCodeUnit code) {
                    types.addAll(code.getExceptionTypes());
                }
            }
        }
        return types.stream()
                .flatMap(each -> each.getAllInvolvedRawTypes().stream())
                .map(JavaClass::getName)
                .toList();
    }
}
