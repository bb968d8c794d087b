package dev.sluice;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the file that {@link Rule#read} describes. */
final class RulesFile {
    private static final int MAX_BYTES = 4 << 20;
    private static final String FORMS =
            "publish, subscribe or serve WHO PATTERN, group or bridge WHO NAME, hold WHO TIME, or status or admin WHO";
    private static final List<String> KEYWORDS =
            List.of("publish", "subscribe", "serve", "group", "bridge", "hold", "status", "admin");

    /** Byte order marks count as space, since files get concatenated. */
    private static final Pattern SPACE = Pattern.compile("[\\h\\f\\uFEFF]*+");

    private static final Pattern WORD =
            Pattern.compile("(?:\"([^\"]*+)\"|'([^']*+)'|([^\\h\"'][^\\h\"]*+(?<!')))(?=\\h|$)");
    private static final Pattern TYPOGRAPHIC_QUOTE = Pattern.compile("^[\\u2018-\\u201F]|[\\u2018-\\u201F]$");
    private static final Pattern NOT_UTF8 = Pattern.compile("[\\x00\\uFFFD]");
    private static final Pattern KIND = Pattern.compile("(?i)^(user|cert):");

    private RulesFile() {}

    static List<Rule> read(Path file) {
        List<Rule> rules = new ArrayList<>();
        int number = 0;
        for (String line : text(file).lines().toList()) {
            number++;
            try {
                List<String> words = words(line);
                if (!words.isEmpty()) {
                    rules.add(rule(words));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(name(file) + ", line " + number + ": " + e.getMessage(), e);
            }
        }
        if (rules.isEmpty()) {
            throw new IllegalArgumentException(
                    name(file) + " has no rule, and a hub without rules would allow everything; write " + FORMS);
        }
        return List.copyOf(rules);
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException(
                        name(file) + " is over the limit of 4 MiB; cover many clients with a glob and {name}");
            }
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(name(file) + " is missing; check the path", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException(
                    name(file) + " may not be read by this user; check its owner and mode", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    name(file) + " cannot be read: " + Text.escape(String.valueOf(e.getMessage())), e);
        }
    }

    /** The words before any comment, without their quotes. */
    private static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        Matcher next = SPACE.matcher(line);
        for (int at = 0; ; at = next.end()) {
            at = next.usePattern(SPACE).region(at, line.length()).lookingAt() ? next.end() : at;
            if (at == line.length() || line.charAt(at) == '#') {
                return words;
            }
            boolean whole = next.usePattern(WORD).region(at, line.length()).lookingAt();
            if (NOT_UTF8.matcher(whole ? next.group() : line).find()) {
                throw new IllegalArgumentException("the text is not UTF-8; save the file as UTF-8");
            }
            String bare = whole ? next.group(3) : null;
            if (!whole || (bare != null && TYPOGRAPHIC_QUOTE.matcher(bare).find())) {
                throw new IllegalArgumentException("the word at column " + (at + 1)
                        + " has a stray quote; put a pair of straight quotes round the whole word, as in \"a b/*\"");
            }
            words.add(bare != null ? bare : line.substring(at + 1, next.end() - 1));
        }
    }

    private static Rule rule(List<String> words) {
        String keyword = words.get(0).toLowerCase(Locale.ROOT);
        if (!KEYWORDS.contains(keyword)) {
            throw new IllegalArgumentException(
                    "unknown keyword " + Secrets.quoteName(words.get(0), KEYWORDS) + "; write " + FORMS);
        }
        String form =
                switch (keyword) {
                    case "status", "admin" -> "WHO";
                    case "group", "bridge" -> "WHO NAME";
                    case "hold" -> "WHO TIME";
                    default -> "WHO PATTERN";
                };
        boolean whole = form.equals("WHO");
        int wanted = whole ? 2 : 3;
        if (words.size() != wanted) {
            throw new IllegalArgumentException("it has " + words.size() + (words.size() == 1 ? " word" : " words")
                    + " but must be " + keyword + " " + form
                    + (words.size() > wanted ? "; write one rule a line, and put quotes round text with spaces" : ""));
        }
        String who =
                KIND.matcher(words.get(1)).replaceFirst(kind -> kind.group().toLowerCase(Locale.ROOT));
        return new Rule(Rule.Action.valueOf(keyword.toUpperCase(Locale.ROOT)), who, whole ? "*" : words.get(2));
    }

    private static String name(Path file) {
        return "the rules file " + Text.quote(file.toString());
    }
}
