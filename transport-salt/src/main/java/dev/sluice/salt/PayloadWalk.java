package dev.sluice.salt;

/** Passes over an encoded value, checking that it is whole and within the depth that {@code Payload} decodes. */
final class PayloadWalk {
    private static final int MAX_DEPTH = 256;

    /** Is shown each value in wire order, a container before its items. */
    @FunctionalInterface
    interface Visitor {
        /**
         * Takes the value whose header runs from {@code start} to {@code content}.
         *
         * @param depth how many containers are around it
         */
        void onValue(Token token, int start, int content, int depth, boolean isKey) throws Flaw;
    }

    /** What is wrong with a payload, as a clause that shows none of its content. */
    static final class Flaw extends Exception {
        private static final long serialVersionUID = 1;

        Flaw(String clause) {
            super(clause, null, false, false);
        }
    }

    private final byte[] bytes;
    private final int end;
    private final Visitor visitor;
    private int at;

    private PayloadWalk(byte[] bytes, int start, int end, Visitor visitor) {
        this.bytes = bytes;
        this.at = start;
        this.end = end;
        this.visitor = visitor;
    }

    /** Walks bytes that must be exactly one value of the given kind, and returns its header. */
    static Token walk(byte[] bytes, int start, int end, Token.Kind kind, Visitor visitor) throws Flaw {
        var walk = new PayloadWalk(bytes, start, end, visitor);
        Token token = walk.value(0, false);
        if (token.kind() != kind || walk.at != end) {
            throw new Flaw("is not exactly one msgpack " + (kind == Token.Kind.MAP ? "map" : "array"));
        }
        return token;
    }

    private Token value(int depth, boolean isKey) throws Flaw {
        int start = at;
        if (start == end || Token.size(bytes[start]) > end - start) {
            throw new Flaw("is cut short");
        }
        Token token = Token.read(bytes, start);
        at += Token.size(bytes[start]);
        if (token.kind() == Token.Kind.INVALID || token.length() > end - at) {
            throw new Flaw("is cut short or is not msgpack");
        }
        visitor.onValue(token, start, at, depth, isKey);
        if (!token.isContainer()) {
            at += (int) token.length();
        } else if (depth == MAX_DEPTH) {
            throw new Flaw("is nested deeper than the limit of " + MAX_DEPTH + " levels");
        } else {
            for (long i = 0; i < token.length(); i++) {
                value(depth + 1, token.kind() == Token.Kind.MAP && i % 2 == 0);
            }
        }
        return token;
    }
}
