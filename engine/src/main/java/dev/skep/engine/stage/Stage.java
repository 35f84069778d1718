package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.plan.Column;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** A source whose rows are made from those of a child query, which runs on its own connection. */
final class Stage implements RowSource {

  private final Execution execution;
  private final String childSql;
  private final List<Column> inputs;
  private final List<Column> outputs;
  private final boolean parallel;
  private final long estimatedRows;
  private final Readers readers;
  private final Resources scans = new Resources();

  /** Makes one of the readers that share an input. */
  interface Readers {
    Reader open(StageInput input) throws IOException;
  }

  Stage(
      Execution execution,
      String childSql,
      List<Column> inputs,
      List<Column> outputs,
      boolean parallel,
      long estimatedRows,
      Readers readers) {
    this.estimatedRows = estimatedRows;
    this.execution = execution;
    this.childSql = childSql;
    this.inputs = inputs;
    this.outputs = outputs;
    this.parallel = parallel;
    this.readers = readers;
  }

  static List<TypeInfo> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }

  @Override
  public List<Column> columns() { // DuckDB has no rows without columns. This one is never read.
    return outputs.isEmpty() ? List.of(new Column(0, TypeInfoFactory.booleanTypeInfo)) : outputs;
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public List<Split> splits() {
    StageInput input = scans.own(new StageInput(execution.open(childSql, types(inputs))));
    boolean many = parallel && input.hasMoreRowsThan(Stages.SMALL_INPUT_ROWS);
    return Collections.nCopies(many ? execution.threadCount() : 1, () -> readers.open(input));
  }

  @Override
  public void close() {
    scans.close(
        failure -> {
          throw SkepException.from(failure);
        });
  }
}
