package dev.sluice;

import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import org.jspecify.annotations.Nullable;

/** The literal text on either side of the agent's name in a reply's tag. */
record ReplyPattern(String before, String after) {
    private static final String NAME = "{name}";

    static ReplyPattern parse(String text) {
        Text.checkedLength("reply pattern", text, Text.MAX_TAG_BYTES);
        int at = text.indexOf(NAME);
        if (at < 0 || at != text.lastIndexOf(NAME)) {
            throw new IllegalArgumentException("the reply pattern " + Text.quote(text)
                    + " must have {name} exactly once, in the agent's place, as in job/42/ret/{name}");
        }
        var pattern = new ReplyPattern(text.substring(0, at), text.substring(at + NAME.length()));
        // With a wildcard, one tag could be read as the reply of several agents, or to another job.
        if (!Glob.compile(pattern.before).isLiteral()
                || !Glob.compile(pattern.after).isLiteral()) {
            throw new IllegalArgumentException("the reply pattern " + Text.quote(text)
                    + " has a wildcard; spell out everything but {name}, as in job/42/ret/{name}");
        }
        return pattern;
    }

    /** The glob for every agent's reply. */
    String glob() {
        return Glob.quote(before) + "*" + Glob.quote(after);
    }

    String tagOf(String name) {
        return before + name + after;
    }

    /** The name in a reply's tag, or null if it is no such tag. */
    @Nullable
    String nameIn(String tag) {
        return tag.length() > before.length() + after.length() && tag.startsWith(before) && tag.endsWith(after)
                ? tag.substring(before.length(), tag.length() - after.length())
                : null;
    }
}
