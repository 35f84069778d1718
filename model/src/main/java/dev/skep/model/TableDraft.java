package dev.skep.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link Table} while it is being edited. */
public final class TableDraft {
  public QualifiedName name;
  public Table.Kind kind;
  public boolean temporary;
  public List<TableColumn> columns;
  public List<TableColumn> partitionColumns;
  public Storage storage;
  public final Map<String, String> properties;
  public @Nullable String location;
  public @Nullable Buckets buckets;
  public final List<Constraint> constraints;
  private final @Nullable String viewText;

  TableDraft(Table table) {
    name = table.name();
    kind = table.kind();
    temporary = table.temporary();
    columns = new ArrayList<>(table.columns());
    partitionColumns = new ArrayList<>(table.partitionColumns());
    storage = table.storage();
    properties = new TreeMap<>(table.properties());
    location = table.location();
    buckets = table.buckets();
    constraints = new ArrayList<>(table.constraints());
    viewText = table.viewText();
  }

  public Table toTable() {
    return new Table(
        name,
        kind,
        temporary,
        List.copyOf(columns),
        List.copyOf(partitionColumns),
        storage,
        new TreeMap<>(properties),
        location,
        viewText,
        buckets,
        List.copyOf(constraints));
  }
}
