package dev.sluice.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
    private static final List<String> SOURCES = Repository.filesEndingIn(".java").stream()
            .filter(file -> Repository.ROOT
                    .relativize(file)
                    .toString()
                    .matches("([^/]+|examples/spring-boot)/src/(main|test)/java/.*"))
            .map(file -> unindented(Repository.read(file)))
            .toList();

    static Stream<Page> pages() {
        return Repository.filesEndingIn(".md").stream().map(Page::read);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaBlockIsAnExcerptOfACompiledFile(Page page) {
        assertThat(page.blocks("java"))
                .filteredOn(block -> !isExcerpt(block))
                .as("blocks in %s that no source file holds line for line", page)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyPythonBlockIsAnExcerptOfATest(Page page) {
        String tested = unindented(Repository.read(Repository.ROOT.resolve("clients/python/tests/test_manual.py")));

        assertThat(page.blocks("python"))
                .filteredOn(block -> !tested.contains(unindented(block)))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkResolves(Page page) {
        assertThat(page.relativeLinks())
                .filteredOn(link -> !resolves(page, link))
                .as("broken links in %s", page)
                .isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() {
        Path docs = Repository.ROOT.resolve("docs");
        List<String> pages = Repository.filesEndingIn(".md").stream()
                .filter(file -> file.startsWith(docs))
                .map(file -> "docs/" + docs.relativize(file))
                .toList();

        assertThat(Page.read(Repository.ROOT.resolve("README.md")).relativeLinks())
                .containsAll(pages);
    }

    @Test
    void theChecksCanFail() {
        Page recipes = recipes();
        String block = recipes.blocks("java").get(0);
        assertThat(isExcerpt(block + "bus.explode();")).isFalse();
        assertThat(resolves(recipes, "absent.md")).isFalse();
        assertThat(resolves(recipes, "#absent")).isFalse();
    }

    @Test
    void theSystemdRecipeIsTheShippedUnit() {
        assertThat(recipes().blocks("ini"))
                .containsExactly(
                        Repository.read(Repository.ROOT.resolve("examples/systemd/sluice-hub.service")),
                        Repository.read(Repository.ROOT.resolve("examples/systemd/monitor.conf")));
    }

    @Test
    void theFleetsRulesAreTheShippedFile() {
        assertThat(recipes().blocks("text")).contains(Repository.read(Repository.ROOT.resolve("examples/fleet.rules")));
    }

    @Test
    void everyMessageOnTheTroubleshootingPageIsInTheSource() {
        String main = Repository.filesEndingIn(".java").stream()
                .filter(file -> Repository.ROOT.relativize(file).toString().matches("transport-\\w+/src/main/.*"))
                .map(Repository::read)
                .collect(joining())
                .replaceAll("\"\\s*\\+\\s*\"", "");
        Stream<String> fragments = Repository.read(Repository.ROOT.resolve("docs/troubleshooting.md"))
                .lines()
                .filter(row -> row.startsWith("| `"))
                .map(row -> row.substring("| `".length(), row.indexOf("` |")))
                .flatMap(Pattern.compile("`, `| … ")::splitAsStream);

        assertThat(fragments)
                .isNotEmpty()
                .filteredOn(words -> !main.contains(words))
                .isEmpty();
    }

    private static Page recipes() {
        return Page.read(Repository.ROOT.resolve("docs/recipes.md"));
    }

    private static boolean isExcerpt(String block) {
        String lines = unindented(block);
        return SOURCES.stream().anyMatch(source -> source.contains(lines));
    }

    private static boolean resolves(Page page, String link) {
        URI uri = URI.create(link);
        Path target = uri.getPath().isEmpty()
                ? page.file()
                : page.file().resolveSibling(uri.getPath()).normalize();
        if (!target.startsWith(Repository.ROOT) || !Files.exists(target)) {
            return false;
        }
        return uri.getFragment() == null
                || !target.toString().endsWith(".md")
                || Page.read(target).anchors().contains(uri.getFragment());
    }

    private static String unindented(String code) {
        return code.lines().map(String::strip).collect(joining("\n", "\n", "\n"));
    }
}
