package dev.sluice.project;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.VOLATILE;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** Holds the hub to its packages, each of which has one owning thread. */
class HubStructureTest {
    private static final String HUB = "dev.sluice.core.hub";
    private static final String INGEST = HUB + ".ingest";
    private static final String DELIVER = HUB + ".deliver";
    private static final String LOG = HUB + ".log";
    private static final String FLOW = HUB + ".flow";
    private static final JavaClasses CORE =
            new ClassFileImporter().importPath(Repository.ROOT.resolve("transport-core/target/classes"));

    @Test
    void theTwoLoopsKnowNothingOfEachOther() {
        noClasses()
                .that()
                .resideInAPackage(INGEST)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(DELIVER)
                .check(CORE);
        noClasses()
                .that()
                .resideInAPackage(DELIVER)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(INGEST)
                .check(CORE);
    }

    @Test
    void onlyTheStoreTouchesFiles() {
        noClasses()
                .that()
                .resideInAPackage(HUB + "..")
                .and()
                .resideOutsideOfPackage(HUB + ".store")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.nio.channels..")
                .check(CORE);
    }

    @Test
    void eachLoopsPackageHasOneWayIn() {
        assertThat(CORE.that(resideInAnyPackage(INGEST, DELIVER)))
                .filteredOn(
                        type -> type.isTopLevelClass() && type.getModifiers().contains(PUBLIC))
                .map(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("Ingest", "Delivering");
    }

    @Test
    void onlyTheReaderLoopWritesTheLogAndOnlyTheWriterLoopEvicts() {
        onlyFrom(INGEST, "put|putHead|publish|onEventEnd");
        onlyFrom(DELIVER, "evictTo");
    }

    @Test
    void stateThatOneLoopOwnsNeedsNoLockOrVolatile() {
        noFields()
                .that()
                .areDeclaredInClassesThat()
                .resideInAnyPackage(INGEST, DELIVER, FLOW)
                .should()
                .haveModifier(VOLATILE)
                .check(CORE);
        noClasses()
                .that()
                .resideInAnyPackage(INGEST, DELIVER, FLOW)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.concurrent.locks", "java.util.concurrent.atomic")
                .check(CORE);
    }

    @Test
    void flowControlIsPure() {
        noClasses()
                .that()
                .resideInAPackage(FLOW)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.sluice..").and(not(resideInAPackage(FLOW))))
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class)
                .check(CORE);
    }

    @Test
    void onlyTheNetPackageKnowsNetty() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sluice.core.net")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.netty..")
                .check(CORE);
    }

    private static void onlyFrom(String caller, String methods) {
        assertThat(CORE.get(LOG + ".EventLog").getMethodCallsToSelf())
                .filteredOn(call -> call.getName().matches(methods))
                .map(call -> call.getOriginOwner().getPackageName())
                .contains(caller)
                .isSubsetOf(caller, LOG);
    }
}
