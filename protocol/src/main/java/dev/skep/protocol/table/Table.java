package dev.skep.protocol.table;

import dev.skep.protocol.QualifiedName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The description of a table or view.
 *
 * @param location the URI of its folder; null where the catalog lists its files, and for a view
 * @param viewText a view's query with every name qualified; null for a table
 */
public record Table(
    QualifiedName name,
    Kind kind,
    boolean temporary,
    List<TableColumn> columns,
    List<TableColumn> partitionColumns,
    Storage storage,
    Map<String, String> properties,
    @Nullable String location,
    @Nullable String viewText) {
  /** Hive's table types. */
  public enum Kind {
    MANAGED_TABLE,
    EXTERNAL_TABLE,
    VIRTUAL_VIEW
  }
}
