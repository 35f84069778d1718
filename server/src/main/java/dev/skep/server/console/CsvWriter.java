package dev.skep.server.console;

import dev.skep.model.ResultColumn;
import dev.skep.model.Type;
import dev.skep.rows.Batch;
import dev.skep.rows.Encoding;
import dev.skep.server.shell.Spreadsheets;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a result as CSV that a spreadsheet opens safely, and in the right encoding. */
final class CsvWriter {
  private final OutputStream out;
  private final List<ResultColumn> columns;
  private final StringBuilder text = new StringBuilder("\uFEFF");
  private long quoted;

  CsvWriter(OutputStream out, List<ResultColumn> columns) throws IOException {
    this.out = out;
    this.columns = columns;
    for (int column = 0; column < columns.size(); column++) {
      cell(column, columns.get(column).label(), false);
    }
    text.append("\r\n");
    flush();
  }

  void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.rowCount(); row++) {
      for (int column = 0; column < columns.size(); column++) {
        cell(
            column,
            CellText.of(batch, column, row, columns.get(column).type().kind()),
            batch.encoding(column) != Encoding.BYTES
                || columns.get(column).type().kind() == Type.Kind.DECIMAL);
      }
      text.append("\r\n");
    }
    flush();
  }

  /** How many cells were given a leading quote. */
  long quoted() {
    return quoted;
  }

  private void cell(int column, @Nullable String value, boolean number) {
    if (column > 0) {
      text.append(',');
    }
    if (value != null) {
      boolean formula = !number && Spreadsheets.isFormula(value);
      quoted += formula ? 1 : 0;
      Spreadsheets.appendCsv(text, formula ? "'" + value : value);
    }
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    text.setLength(0);
  }
}
