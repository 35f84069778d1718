package dev.skep.engine.builtin;

import dev.skep.engine.value.ByteSearch;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Checks a JSON object or array, and finds its members without making anything of them. It accepts
 * only texts that Hive's parser accepts too.
 */
final class JsonIndex {
  /** In place of a position: the text is left to Hive's parser. */
  private static final int ODD = -1;

  /** Both are well within the limits of Hive's parser. */
  private static final int MAX_DEPTH = 100;

  private static final int MAX_TOKEN = 100;

  private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
  private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};

  private byte[] text = {};
  private int end;
  private boolean escaped;

  /** For each member, where its name and its value start and end. */
  private int[] places = new int[64];

  private int size;

  /** False unless a usual object, or array, starts here. What follows it is ignored, as in Hive. */
  boolean read(byte[] bytes, int start, int limit, boolean object) {
    text = bytes;
    end = limit;
    size = 0;
    int at = skipSpace(start);
    return peek(at) == (object ? '{' : '[') && members(at, 0) != ODD;
  }

  int size() {
    return size;
  }

  /** The last member of this name, or -1. */
  int find(byte[] name) {
    int member = size - 1;
    while (member >= 0
        && !Arrays.equals(text, places[4 * member], places[4 * member + 1], name, 0, name.length)) {
      member--;
    }
    return member;
  }

  int start(int member) {
    return places[4 * member + 2];
  }

  int end(int member) {
    return places[4 * member + 3];
  }

  /** Like the methods below, it takes the position of a value and gives the one after it. */
  private int members(int open, int depth) {
    boolean named = text[open] == '{';
    int close = named ? '}' : ']';
    int at = skipSpace(open + 1);
    if (peek(at) == close) {
      return at + 1;
    }
    while (true) {
      int nameStart = at + 1;
      int nameEnd = nameStart;
      if (named) {
        escaped = false;
        at = peek(at) == '"' ? string(at) : ODD;
        nameEnd = at - 1;
        if (at == ODD || escaped || nameEnd - nameStart > MAX_TOKEN) {
          return ODD;
        }
        at = skipSpace(at);
        if (peek(at) != ':') {
          return ODD;
        }
        at = skipSpace(at + 1);
      }
      int after = value(at, depth);
      if (after == ODD) {
        return ODD;
      }
      if (depth == 0) {
        note(nameStart, nameEnd, at, after);
      }
      at = skipSpace(after);
      if (peek(at) != ',') {
        return peek(at) == close ? at + 1 : ODD;
      }
      at = skipSpace(at + 1);
    }
  }

  private int value(int at, int depth) {
    return switch (peek(at)) {
      case '"' -> string(at);
      case '{', '[' -> depth < MAX_DEPTH ? members(at, depth + 1) : ODD;
      case 't' -> word(at, TRUE);
      case 'f' -> word(at, FALSE);
      case 'n' -> word(at, NULL);
      default -> number(at);
    };
  }

  private int string(int quote) {
    for (int at = quote + 1; at < end; at += 2) {
      at = ByteSearch.indexOfEither(text, at, end, (byte) '"', (byte) '\\');
      if (peek(at) == '"') {
        return at + 1;
      }
      escaped = true;
      for (int digit = 2; peek(at + 1) == 'u' && digit < 6; digit++) {
        if (!HexFormat.isHexDigit(peek(at + digit))) {
          return ODD;
        }
      }
    }
    return ODD;
  }

  private int word(int at, byte[] word) {
    int after = at + word.length;
    return after <= end && Arrays.equals(text, at, after, word, 0, word.length) ? after : ODD;
  }

  private int number(int start) {
    int at = peek(start) == '-' ? start + 1 : start;
    at = peek(at) == '0' ? at + 1 : digits(at);
    if (at != ODD && peek(at) == '.') {
      at = digits(at + 1);
    }
    if (at != ODD && (peek(at) == 'e' || peek(at) == 'E')) {
      at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
    }
    return at - start > MAX_TOKEN ? ODD : at;
  }

  private int digits(int start) {
    int at = start;
    while (peek(at) >= '0' && peek(at) <= '9') {
      at++;
    }
    return at == start ? ODD : at;
  }

  private int skipSpace(int start) {
    int at = start;
    for (int next = peek(at);
        next <= ' ' && (next == ' ' || next == '\n' || next == '\t' || next == '\r'); ) {
      next = peek(++at);
    }
    return at;
  }

  private int peek(int at) {
    return at < end ? text[at] : 0;
  }

  private void note(int nameStart, int nameEnd, int valueStart, int valueEnd) {
    int at = 4 * size++;
    if (at == places.length) {
      places = Arrays.copyOf(places, 2 * at);
    }
    places[at] = nameStart;
    places[at + 1] = nameEnd;
    places[at + 2] = valueStart;
    places[at + 3] = valueEnd;
  }
}
