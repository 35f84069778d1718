package dev.skep.server.table;

import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import org.jspecify.annotations.Nullable;

/**
 * What a listing shows of a table or view, which a catalog can tell without describing it.
 *
 * @param type in Hive's words, such as {@code EXTERNAL_TABLE}
 */
public record TableEntry(QualifiedName name, String type, @Nullable String comment) {
  public boolean isView() {
    return type.equals(Table.Kind.VIRTUAL_VIEW.name());
  }

  static TableEntry of(Table table) {
    return new TableEntry(table.name(), table.typeName(), table.properties().get(Table.COMMENT));
  }
}
