package dev.sluice.core.hub.group;

import dev.sluice.SluiceException;
import dev.sluice.syntax.Text;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a group's first member has decided for good.
 *
 * @param id tells it from every other group that has had its name
 */
public record Definition(long id, String name, List<String> patterns, boolean ordered) {
    /** Throws if a member asks for something else. The order of the patterns does not matter. */
    public void requireSame(List<String> asked, boolean asksForOrder) {
        boolean samePatterns = Set.copyOf(asked).equals(Set.copyOf(patterns));
        if (samePatterns && asksForOrder == ordered) {
            return;
        }
        String has = samePatterns
                ? (ordered ? "keeps strict order" : "does not keep strict order")
                : "has other patterns: "
                        + patterns.stream().limit(4).map(Text::quote).collect(Collectors.joining(" "))
                        + (patterns.size() > 4 ? " and more" : "");
        throw new SluiceException(
                SluiceException.Reason.DENIED,
                "the group " + Text.quote(name) + " " + has
                        + "; join it on the same terms, choose another name, or have an admin delete it");
    }
}
