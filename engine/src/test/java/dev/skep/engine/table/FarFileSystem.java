package dev.skep.engine.table;

import dev.skep.protocol.table.Split;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under another scheme, so that readers take it for a remote store. */
public final class FarFileSystem extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("far:///");
  }

  @Override
  public String getScheme() {
    return "far";
  }

  /** The same table, with its files reached through this file system. */
  public static TestTable of(TableFixture tables, TestTable table) {
    tables.set("fs.far.impl", FarFileSystem.class.getName());
    List<Split> splits =
        table.splits().stream()
            .map(
                split ->
                    new Split(
                        "far:" + split.location(), split.size(), split.partition(), split.layout()))
            .toList();
    return new TestTable(table.table(), List.of(), splits);
  }
}
