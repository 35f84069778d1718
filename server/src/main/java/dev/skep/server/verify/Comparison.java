package dev.skep.server.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How two results of one query differ.
 *
 * @param remarks what to tell the user, whether they agree or not
 */
record Comparison(boolean agree, List<String> remarks) {
  private static final int SHOWN = 3;
  private static final int SHOWN_CHARACTERS = 300;

  /** The last digits of a sum of doubles depend on the order of adding. */
  private static final double TOLERANCE = 1e-9;

  /** A fraction outside quotes, which a nested value puts around its texts. */
  private static final Pattern FRACTION =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?\\d+\\.\\d+(?:E-?\\d+)?)");

  /** A row with its floating-point numbers taken out of its text. */
  private record Row(List<String> cells, String exact, double[] numbers) {
    static final Comparator<Row> ORDER =
        Comparator.comparing(Row::exact).thenComparing(Row::numbers, Arrays::compare);

    static Row of(List<String> cells, BitSet inexact) {
      var exact = new StringBuilder();
      List<Double> numbers = new ArrayList<>();
      for (int i = 0; i < cells.size(); i++) {
        String cell =
            !inexact.get(i)
                ? cells.get(i)
                : FRACTION
                    .matcher(cells.get(i))
                    .replaceAll(
                        found ->
                            found.group(1) != null && numbers.add(Double.valueOf(found.group(1)))
                                ? "#"
                                : "$0");
        exact.append(cell.length()).append(':').append(cell);
      }
      return new Row(
          cells, exact.toString(), numbers.stream().mapToDouble(Double::doubleValue).toArray());
    }

    boolean matches(Row other) {
      return exact.equals(other.exact)
          && numbers.length == other.numbers.length
          && IntStream.range(0, numbers.length)
              .allMatch(
                  i -> Math.abs(numbers[i] - other.numbers[i]) <= TOLERANCE * Math.abs(numbers[i]));
    }

    String shown() {
      String text =
          String.join(" | ", cells).replace(Result.NULL, "NULL").replaceAll("\\p{Cntrl}", "?");
      return text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "…" : text;
    }
  }

  static Comparison of(ScriptStatement query, Result old, Result skep) {
    if (old.labels().size() != skep.labels().size()) {
      return new Comparison(
          false,
          List.of(
              "The old server gives %d columns, and Skep %d."
                  .formatted(old.labels().size(), skep.labels().size())));
    }
    List<Row> olds = rows(old.rows(), old.inexact());
    List<Row> news = rows(skep.rows(), old.inexact());
    List<String> remarks =
        unmatched(
            olds.stream().sorted(Row.ORDER).toList(), news.stream().sorted(Row.ORDER).toList());
    if (!remarks.isEmpty()) {
      if (query.limited()) {
        remarks.add("A LIMIT may keep different rows, unless its ORDER BY has no ties.");
      }
      return new Comparison(false, remarks);
    }
    if (query.orderKeys().isEmpty() || firstMismatch(olds, news) < 0) {
      return new Comparison(true, List.of());
    }
    List<Integer> keys =
        query.orderKeys().stream()
            .map(
                key ->
                    key.matches("\\d{1,5}") ? Integer.parseInt(key) - 1 : old.labels().indexOf(key))
            .toList();
    if (keys.stream().anyMatch(key -> key < 0 || key >= old.labels().size())) {
      return new Comparison(
          true,
          List.of(
              "The order differs. Ties may explain that; select the keys of ORDER BY to have it checked."));
    }
    int row = firstMismatch(keys(old, keys, old.inexact()), keys(skep, keys, old.inexact()));
    return row < 0
        ? new Comparison(true, List.of())
        : new Comparison(
            false,
            List.of(
                "The rows are the same, but their order differs at row " + (row + 1) + ":",
                "old server: " + olds.get(row).shown(),
                "Skep:       " + news.get(row).shown()));
  }

  private static List<Row> rows(List<List<String>> cells, BitSet inexact) {
    return cells.stream().map(row -> Row.of(row, inexact)).toList();
  }

  /** The rows with all but these columns blanked. */
  private static List<Row> keys(Result result, List<Integer> keys, BitSet inexact) {
    return rows(
        result.rows().stream()
            .map(
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(i -> keys.contains(i) ? row.get(i) : "")
                        .toList())
            .toList(),
        inexact);
  }

  private static int firstMismatch(List<Row> olds, List<Row> news) {
    return IntStream.range(0, olds.size())
        .filter(i -> !olds.get(i).matches(news.get(i)))
        .findFirst()
        .orElse(-1);
  }

  /** Walks two sorted lists side by side. */
  private static List<String> unmatched(List<Row> olds, List<Row> news) {
    List<Row> onlyOld = new ArrayList<>();
    List<Row> onlyNew = new ArrayList<>();
    for (int i = 0, j = 0; i < olds.size() || j < news.size(); ) {
      if (i < olds.size() && j < news.size() && olds.get(i).matches(news.get(j))) {
        i++;
        j++;
      } else if (j == news.size()
          || (i < olds.size() && Row.ORDER.compare(olds.get(i), news.get(j)) < 0)) {
        onlyOld.add(olds.get(i++));
      } else {
        onlyNew.add(news.get(j++));
      }
    }
    List<String> remarks = new ArrayList<>();
    if (!onlyOld.isEmpty() || !onlyNew.isEmpty()) {
      remarks.add(
          "Rows that only the old server gives: %d of %d. Rows that only Skep gives: %d of %d."
              .formatted(onlyOld.size(), olds.size(), onlyNew.size(), news.size()));
      onlyOld.stream().limit(SHOWN).forEach(row -> remarks.add("old server: " + row.shown()));
      onlyNew.stream().limit(SHOWN).forEach(row -> remarks.add("Skep:       " + row.shown()));
    }
    return remarks;
  }
}
