package dev.skep.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The description of a table or view.
 *
 * @param location the URI of its folder, unescaped as Hadoop's paths are; null where the catalog
 *     lists its files, and for a view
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
    @Nullable String viewText,
    @Nullable Buckets buckets,
    List<Constraint> constraints) {
  /** The property that holds a table's comment, as in Hive. */
  public static final String COMMENT = "comment";

  /** The property that marks a view whose columns were named in a list, and not by its query. */
  public static final String NAMES_COLUMNS = "skep.view.names.columns";

  /** The property that makes a table a materialized view of the query in it. */
  public static final String MATERIALIZED_QUERY = "skep.materialized.query";

  /**
   * The property that says, if it is {@link #ICEBERG}, that a table's metadata files describe it.
   */
  public static final String TYPE = "table_type";

  public static final String ICEBERG = "ICEBERG";

  /** The property that names an Iceberg table's present metadata file. */
  public static final String METADATA_LOCATION = "metadata_location";

  /**
   * The property by which a connector says why a table, which can still be dropped, cannot be read.
   */
  public static final String UNREADABLE = "skep.unreadable";

  /** A table or view without buckets and constraints. */
  public Table(
      QualifiedName name,
      Kind kind,
      boolean temporary,
      List<TableColumn> columns,
      List<TableColumn> partitionColumns,
      Storage storage,
      Map<String, String> properties,
      @Nullable String location,
      @Nullable String viewText) {
    this(
        name,
        kind,
        temporary,
        columns,
        partitionColumns,
        storage,
        properties,
        location,
        viewText,
        null,
        List.of());
  }

  /** The data columns, and then the partition columns. */
  public List<TableColumn> allColumns() {
    return Stream.concat(columns.stream(), partitionColumns.stream()).toList();
  }

  /** Whether dropping it, or a partition, deletes the files too. */
  public boolean ownsFiles() {
    return kind == Kind.MANAGED_TABLE
        || Boolean.parseBoolean(properties.get("external.table.purge"));
  }

  @JsonIgnore
  public boolean isIceberg() {
    return kind == Kind.EXTERNAL_TABLE && ICEBERG.equalsIgnoreCase(properties.get(TYPE));
  }

  /** Null unless this is a materialized view. */
  public @Nullable String materializedQuery() {
    return viewText == null ? properties.get(MATERIALIZED_QUERY) : null;
  }

  /** Hive's name for this type of table. */
  public String typeName() {
    return materializedQuery() == null ? kind.name() : "MATERIALIZED_VIEW";
  }

  /** A copy with the changes that {@code edit} makes to a draft of it. */
  public Table edited(Consumer<TableDraft> edit) {
    TableDraft draft = new TableDraft(this);
    edit.accept(draft);
    return draft.toTable();
  }

  /** Hive's table types. */
  public enum Kind {
    MANAGED_TABLE,
    EXTERNAL_TABLE,
    VIRTUAL_VIEW
  }
}
