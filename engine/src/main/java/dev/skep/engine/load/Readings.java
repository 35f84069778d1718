package dev.skep.engine.load;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.load.CsvText.Style;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Tries the ordinary readings of a text file that does not fit its table as declared. */
record Readings(
    StatementContext context,
    Execution execution,
    TableFormat format,
    Dialect dialect,
    int partitionColumns) {
  /**
   * Rewrites the file by the one reading that fits, or throws {@link Misfit}.
   *
   * @param problem why it does not fit as declared
   * @param separator the one that the file seems to have
   */
  TableFile rewrite(TableFile file, Problem problem, char separator, Consumer<String> notice)
      throws IOException {
    CsvText text = new CsvText(context, execution, format, file);
    // DuckDB knows no escapes outside quotes, nor a last column that takes the rest.
    if (dialect.limit() != Integer.MAX_VALUE
        || (!dialect.hasQuotes()
            && dialect.escape() != Dialect.NONE
            && text.holds((char) dialect.escape()))) {
      throw new Misfit(problem);
    }
    List<Problem> misfits = new ArrayList<>();
    List<Reading> fitting = new ArrayList<>();
    if (separator == dialect.separator()) {
      fit(text, separator, true, misfits).ifPresent(fitting::add);
    }
    if (fitting.isEmpty()) {
      String others = format.columns().size() == 1 ? "\1" : Dialect.SEPARATORS + separator;
      others
          .chars()
          .distinct()
          .filter(
              other ->
                  other != dialect.separator()
                      && (others.length() == 1 || text.most((char) other) > 0))
          .forEach(other -> fit(text, (char) other, false, misfits).ifPresent(fitting::add));
    }
    if (fitting.size() > 1) {
      throw new Misfit(fitting.getFirst().ambiguity(fitting.get(1)));
    }
    if (fitting.isEmpty()) {
      // At the same line, the table's own check knows more about the fix.
      Problem other = misfits.isEmpty() ? problem : misfits.getFirst();
      throw new Misfit(
          other.line() == problem.line() && problem.fix().contains("footer") ? problem : other);
    }
    Path path = CsvText.scratchFile(context);
    try (Writer out = Files.newBufferedWriter(path)) {
      fitting.getFirst().write(out);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    notice.accept(
        "it is not as the table declares, and was read with "
            + fitting.getFirst().describe()
            + ".");
    return TableFile.toLoad(path.toString(), Files.size(path));
  }

  /** Other ways to quote are tried only where the usual one cannot cut the file into cells. */
  private Optional<Reading> fit(
      CsvText text, char separator, boolean isDeclared, List<Problem> misfits) {
    String quote = dialect.hasQuotes() ? Character.toString(dialect.quote()) : "\"";
    for (Style style : CsvText.styles(separator, quote)) {
      boolean hasShape = isDeclared;
      try {
        Reading reading = new Reading(text, style, format, context.conf());
        hasShape |= reading.hasTablesShape();
        if (!hasShape) {
          break;
        }
        reading.fit(partitionColumns);
        return Optional.of(reading);
      } catch (Misfit e) {
        if (hasShape) {
          misfits.add(e.problem());
        }
        if (!e.problem().isAboutQuotes()) {
          break;
        }
      }
    }
    return Optional.empty();
  }
}
