package dev.sluice.project;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown file. */
record Page(Path file, Node document) {
    static Page read(Path file) {
        return new Page(file, Parser.builder().build().parse(Repository.read(file)));
    }

    List<String> blocks(String language) {
        return within(document, FencedCodeBlock.class).stream()
                .filter(block -> block.getInfo().equals(language))
                .map(FencedCodeBlock::getLiteral)
                .toList();
    }

    List<String> relativeLinks() {
        return Stream.concat(
                        within(document, Link.class).stream().map(Link::getDestination),
                        within(document, Image.class).stream().map(Image::getDestination))
                .filter(link -> !link.matches("[a-z]+:.*"))
                .toList();
    }

    /** The fragments that GitHub gives the headings. */
    Set<String> anchors() {
        var anchors = new HashSet<String>();
        for (Heading heading : within(document, Heading.class)) {
            String slug = within(heading, Node.class).stream()
                    .map(node -> node instanceof Text text
                            ? text.getLiteral()
                            : node instanceof Code code ? code.getLiteral() : "")
                    .collect(Collectors.joining())
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                    .replace(' ', '-');
            int repeat = 0;
            while (!anchors.add(repeat == 0 ? slug : slug + "-" + repeat)) {
                repeat++;
            }
        }
        return anchors;
    }

    @Override
    public String toString() {
        return Repository.ROOT.relativize(file).toString();
    }

    private static <T> List<T> within(Node parent, Class<T> type) {
        var found = new ArrayList<T>();
        for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            found.addAll(within(node, type));
        }
        return found;
    }
}
