package dev.skep.bench.speed;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** A server under measurement. */
interface Peer extends AutoCloseable {
  Answer run(String sql) throws IOException, SQLException;

  /** The statement that makes a table of the files in a folder. */
  default String createTable(Dataset.Table table, Path folder) {
    return table.hiveDefinition(folder);
  }

  @Override
  void close() throws IOException, SQLException;
}
