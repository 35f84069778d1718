package dev.skep.bench.differential;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A derivation. In its form, {@code $x} is the column x of the table in scope, and {@code <num>} is
 * a part. {@code <num@b>} puts the table b in scope, and parts named alike, as in {@code <key#1>},
 * are the same.
 */
record Tree(String symbol, String form, List<Tree> parts) {
  static final Pattern SLOT =
      Pattern.compile("<(?<symbol>[a-z]+)(?<name>#\\d)?(@(?<scope>[a-z]))?>");

  private static final Pattern COLUMN = Pattern.compile("\\$(?=[a-z])");

  String sql(String scope) {
    Iterator<Tree> next = parts.iterator();
    return SLOT.matcher(COLUMN.matcher(form).replaceAll(scope + "."))
        .replaceAll(
            slot ->
                Matcher.quoteReplacement(
                    next.next().sql(requireNonNullElse(slot.group("scope"), scope))));
  }

  /** This tree and all below it. */
  Stream<Tree> all() {
    return Stream.concat(Stream.of(this), parts.stream().flatMap(Tree::all));
  }

  /** With each occurrence of one part replaced. */
  Tree replace(Tree old, Tree replacement) {
    if (equals(old)) {
      return replacement;
    }
    List<Tree> replaced = new ArrayList<>();
    parts.forEach(part -> replaced.add(part.replace(old, replacement)));
    return new Tree(symbol, form, replaced);
  }
}
