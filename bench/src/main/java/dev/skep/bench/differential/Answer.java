package dev.skep.bench.differential;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server said: columns and rows, or else an error. */
record Answer(List<String> labels, List<String> types, List<List<String>> rows, String error)
    implements Serializable {
  static final String NULL = "\\N";

  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");
  private static final Pattern SCIENTIFIC = Pattern.compile("\\d\\.\\d+E\\d+");
  private static final Pattern FLOAT = Pattern.compile("-?\\d\\.\\d{1,8}E([12]?\\d|3[0-7])");

  static Answer failure(String error) {
    return new Answer(List.of(), List.of(), List.of(), error);
  }

  boolean failed() {
    return !error.isEmpty();
  }

  /** The answer to one query of a batch: the key, and that query's column. */
  Answer column(int position) {
    return new Answer(
        labels.subList(0, 2).stream().toList(),
        List.of(types.getFirst(), types.get(position)),
        rows.stream().map(row -> List.of(row.getFirst(), row.get(position))).toList(),
        error);
  }

  /** The first way in which Skep's answer departs from this one. Two errors agree. */
  Optional<String> difference(Answer skep, boolean ordered) {
    if (failed() || skep.failed()) {
      return failed() == skep.failed() ? Optional.empty() : report("error", error, skep.error);
    } else if (!types.equals(skep.types)) {
      return report(numbers().equals(skep.numbers()) ? "sizes" : "types", types, skep.types);
    } else if (!labels.equals(skep.labels)) {
      return report("labels", labels, skep.labels);
    }
    List<String> expected = lines(ordered);
    List<String> actual = skep.lines(ordered);
    if (expected.equals(actual)) {
      return Optional.empty();
    }
    if (types.stream().anyMatch(type -> type.startsWith("char"))
        && unpadded(expected).equals(unpadded(actual))) {
      return report("padding", expected, actual);
    }
    List<String> missing = without(expected, actual);
    List<String> extra = without(actual, expected);
    if (missing.equals(extra)) {
      return report("order", expected, actual);
    }
    return report(
        extra.isEmpty() && actual.containsAll(missing) ? "repeats" : "rows", missing, extra);
  }

  private static Optional<String> report(String what, Object hive, Object skep) {
    return Optional.of("%s: Hive %.300s\n%1$s: Skep %.300s".formatted(what, hive, skep));
  }

  /** The types and rows, with all decimals alike but for their values. */
  private List<String> numbers() {
    return Stream.concat(types.stream(), lines(false).stream())
        .map(text -> text.replaceAll("decimal.*|\\.0+\\b|(\\.\\d*[1-9])0+\\b", "$1"))
        .toList();
  }

  private static List<String> unpadded(List<String> lines) {
    return lines.stream().map(line -> line.replaceAll(" +(\\||$)", "$1")).sorted().toList();
  }

  private static List<String> without(List<String> lines, List<String> others) {
    List<String> rest = new ArrayList<>(lines);
    others.forEach(rest::remove);
    return rest;
  }

  private List<String> lines(boolean ordered) {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < row.size(); i++) {
        cells.add(rounded(row.get(i), types.get(i)));
      }
      lines.add(String.join("|", cells));
    }
    if (!ordered) {
      lines.sort(Comparator.naturalOrder());
    }
    return lines;
  }

  /**
   * The last digits of a double depend on the order of a sum. And before 19, the JDK printed some
   * long numbers with a digit too many.
   */
  private static String rounded(String cell, String type) {
    return switch (type) {
      case "double", "array" ->
          FRACTION.matcher(cell).replaceAll(found -> elevenDigits(shortest(found.group())));
      default -> SCIENTIFIC.matcher(cell).replaceAll(found -> shortest(found.group()));
    };
  }

  private static String shortest(String number) {
    return FLOAT.matcher(number).matches()
        ? String.valueOf(Float.parseFloat(number))
        : String.valueOf(Double.parseDouble(number));
  }

  private static String elevenDigits(String number) {
    double value = Double.parseDouble(number);
    return String.valueOf(Double.parseDouble(String.format(Locale.ROOT, "%.10e", value)));
  }
}
