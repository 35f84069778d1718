package dev.skep.registry;

import dev.skep.model.QualifiedName;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.protocol.function.Signature;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The SQL behind {@link FunctionCatalog}. */
final class FunctionRows {
  private static final String ALL_CURRENT =
      """
      SELECT * FROM function_versions f WHERE version = (
        SELECT max(version) FROM function_versions
        WHERE database_name = f.database_name AND name = f.name)
      """;
  private static final String VERSIONS =
      "SELECT * FROM function_versions WHERE database_name = ? AND name = ?";

  private FunctionRows() {}

  static Optional<FunctionVersion> current(Handle handle, QualifiedName name) {
    return select(handle, name, " ORDER BY version DESC LIMIT 1").stream().findFirst();
  }

  static List<FunctionVersion> versions(Handle handle, QualifiedName name) {
    return select(handle, name, " ORDER BY version");
  }

  static List<FunctionInfo> allCurrent(Handle handle) {
    return handle.select(ALL_CURRENT).map((row, _) -> info(row)).list();
  }

  static Map<String, LastChange> lastChanges(Handle handle) {
    return handle
        .select(ALL_CURRENT)
        .map(
            (row, _) ->
                Map.entry(
                    row.getString("database_name") + "." + row.getString("name"),
                    new LastChange(
                        row.getInt("version"),
                        row.getString("created_by"),
                        Instant.ofEpochMilli(row.getLong("created_at")))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  static void insert(Handle handle, QualifiedName name, FunctionVersion version) {
    FunctionInfo info = version.info();
    handle.execute(
        "INSERT INTO function_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', 0)",
        name.database(),
        name.name(),
        version.number(),
        info.className(),
        info.kind().name(),
        info.description(),
        info.extended(),
        Json.write(info.signatures()),
        version.createdBy(),
        version.createdAt().toEpochMilli(),
        Json.write(version.overloads()),
        version.routine() == null ? "" : Json.write(version.routine()));
    int ordinal = 0;
    for (Resource resource : version.resources()) {
      handle.execute(
          "INSERT INTO function_resources VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          name.database(),
          name.name(),
          version.number(),
          ordinal++,
          resource.kind().name(),
          resource.name(),
          resource.sha256(),
          resource.source());
    }
  }

  private static List<FunctionVersion> select(Handle handle, QualifiedName name, String order) {
    return handle
        .select(VERSIONS + order, name.database(), name.name())
        .map(
            (row, _) ->
                new FunctionVersion(
                    row.getInt("version"),
                    info(row),
                    resources(handle, name, row.getInt("version")),
                    row.getString("created_by"),
                    Instant.ofEpochMilli(row.getLong("created_at")),
                    Json.readList(row.getString("overloads"), Overload[].class),
                    routine(row)))
        .list();
  }

  private static List<Resource> resources(Handle handle, QualifiedName name, int version) {
    return handle
        .select(
            """
            SELECT kind, file_name, sha256, source FROM function_resources
            WHERE database_name = ? AND function_name = ? AND version = ? ORDER BY ordinal
            """,
            name.database(),
            name.name(),
            version)
        .map(
            (row, _) ->
                new Resource(
                    Resource.Kind.valueOf(row.getString(1)),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4)))
        .list();
  }

  static Map<String, Routine> inSql(Handle handle) {
    Map<String, Routine> found = new TreeMap<>();
    handle
        .select(ALL_CURRENT + " AND class_name LIKE 'SQL %'")
        .map((row, _) -> Map.entry(info(row).name(), Objects.requireNonNull(routine(row))))
        .forEach(entry -> found.put(entry.getKey(), entry.getValue()));
    return found;
  }

  private static @Nullable Routine routine(ResultSet row) throws SQLException {
    String json = row.getString("routine");
    return json.isEmpty() ? null : Json.read(json, Routine.class);
  }

  private static FunctionInfo info(ResultSet row) throws SQLException {
    return new FunctionInfo(
        new QualifiedName(row.getString("database_name"), row.getString("name")).toString(),
        FunctionInfo.Kind.valueOf(row.getString("kind")),
        row.getString("class_name"),
        row.getString("description"),
        row.getString("extended_description"),
        Json.readList(row.getString("signatures"), Signature[].class));
  }
}
