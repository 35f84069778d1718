package dev.skep.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.format.TableFormat;
import dev.skep.model.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one spelling in which all cells of a field are values of a column, and respells them.
 */
final class ColumnReading {
  private static final Pattern NO_VALUE = Pattern.compile("(?i)|null|n/?a|#n/a|none|\\\\N");

  private final TableColumn column;
  private final ValueCheck check;
  private final List<Spelling> fitting;

  /** The first value that depends on the spelling. */
  private @Nullable Problem ambiguity;

  private boolean hasComma;
  private boolean isRespelled;
  private long nullWords;

  ColumnReading(TableFormat format, Configuration conf, TableColumn column) {
    this.column = column;
    this.check = new ValueCheck(format, conf, column);
    this.fitting = new ArrayList<>(Spelling.of(column.type().name()));
  }

  TableColumn column() {
    return column;
  }

  boolean isText() {
    return check.isText() || column.type().name().contains("<");
  }

  static boolean isNoValue(String cell) {
    return cell.length() < 5 && NO_VALUE.matcher(cell).matches();
  }

  /**
   * Rules out the spellings that a cell does not have. False if it has none of those that are left.
   */
  boolean fits(long line, String cell) {
    if (isText()) {
      return check.isText() || accepts(cell);
    }
    String text = cell.strip();
    if (isNoValue(text)) {
      nullWords += text.isEmpty() ? 0 : 1;
      return true;
    }
    String first = value(fitting.getFirst(), text);
    String last = fitting.size() == 1 ? first : value(fitting.getLast(), text);
    if (first == null && last == null) {
      return false;
    }
    hasComma |= text.contains(",");
    isRespelled |= !text.equals(first);
    if (first == null) {
      fitting.removeFirst();
    } else if (last == null) {
      fitting.removeLast();
    }
    if (ambiguity == null && fitting.getLast() == Spelling.DECIMAL_COMMA && first == null) {
      ambiguity = ambiguity(line, text, text, last);
    } else if (ambiguity == null && first != null && last != null && !first.equals(last)) {
      ambiguity = ambiguity(line, text, first, last);
    }
    return true;
  }

  /** The spelling that its own cells prove. Points alone do not prove that they part thousands. */
  private Optional<Spelling> proven() {
    return fitting.size() == 1 && (hasComma || fitting.getFirst() != Spelling.DECIMAL_COMMA)
        ? Optional.of(fitting.getFirst())
        : Optional.empty();
  }

  /** What the columns of a file prove, once all cells have been seen. */
  static Set<Spelling> proven(List<ColumnReading> columns) {
    return columns.stream().flatMap(column -> column.proven().stream()).collect(Collectors.toSet());
  }

  /** Chooses the spelling, by the file's other columns if need be, or tells why there are two. */
  Optional<Problem> settle(Set<Spelling> inFile) {
    List<Spelling> known = fitting.stream().filter(inFile::contains).toList();
    if (known.size() == 1) {
      isRespelled |= ambiguity != null && known.getFirst() != fitting.getFirst();
      fitting.retainAll(known);
      return Optional.empty();
    }
    return isRespelled ? Optional.ofNullable(ambiguity) : Optional.empty();
  }

  /** The cell as Hive spells it, or null if it has no value. */
  @Nullable String toHive(String cell) {
    if (isText()) {
      return cell;
    }
    String text = cell.strip();
    return isNoValue(text) ? null : value(fitting.getFirst(), text);
  }

  /** What a notice should say of it. */
  Stream<String> remarks() {
    return Stream.of(
            isRespelled
                ? "%s in %s"
                    .formatted(
                        fitting.getFirst() == Spelling.DAY_FIRST && ambiguity != null
                            ? "dates with the day first"
                            : fitting.getFirst().description(),
                        column.name())
                : "",
            nullWords > 0
                ? "%d words such as n/a as NULL in %s".formatted(nullWords, column.name())
                : "")
        .filter(remark -> !remark.isEmpty());
  }

  private @Nullable String value(Spelling spelling, String text) {
    if (!(spelling == Spelling.DECIMAL_COMMA && text.contains(".")) && accepts(text)) {
      return text;
    }
    String respelled = spelling.toHive(text);
    return respelled != null && accepts(respelled) ? respelled : null;
  }

  private boolean accepts(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return check.accepts(bytes, 0, bytes.length);
  }

  private Problem ambiguity(long line, String text, String one, @Nullable String other) {
    return new Problem(
        line,
        "has %s for column %s, which is ambiguous: it may be %s or %s"
            .formatted(Problem.quote(text), column.name(), one, other),
        "Write dates as 2024-01-31 and numbers as 1234.5, or declare the column as string and convert it in a query.");
  }
}
