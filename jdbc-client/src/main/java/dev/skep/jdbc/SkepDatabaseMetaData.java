package dev.skep.jdbc;

import dev.skep.jdbc.wire.Call;
import dev.skep.jdbc.wire.Listing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the server holds and who answers. */
final class SkepDatabaseMetaData extends Capabilities {
  private final SkepConnection owner;

  SkepDatabaseMetaData(SkepConnection owner) {
    super(owner);
    this.owner = owner;
  }

  @Override
  public String getUserName() {
    return owner.user();
  }

  @Override
  public String getDatabaseProductVersion() {
    return owner.serverVersion();
  }

  @Override
  public int getDatabaseMajorVersion() {
    return SkepDriver.versionPart(owner.serverVersion(), 0);
  }

  @Override
  public int getDatabaseMinorVersion() {
    return SkepDriver.versionPart(owner.serverVersion(), 1);
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return list(Listing.CATALOGS);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemas)
      throws SQLException {
    return list(Listing.SCHEMAS, catalog, schemas);
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      String @Nullable [] types)
      throws SQLException {
    List<@Nullable Object> arguments = SkepStatement.values(catalog, schemas, tables);
    if (types != null) {
      arguments.addAll(Arrays.asList(types));
    }
    return list(Listing.TABLES, arguments.toArray());
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return list(Listing.TABLE_TYPES);
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      @Nullable String columns)
      throws SQLException {
    return list(Listing.COLUMNS, catalog, schemas, tables, columns);
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return list(Listing.TYPE_INFO);
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schemas, @Nullable String functions)
      throws SQLException {
    return list(Listing.FUNCTIONS, catalog, schemas, functions);
  }

  private ResultSet list(Listing listing, @Nullable Object... arguments) throws SQLException {
    List<@Nullable Object> values = SkepStatement.values(arguments);
    values.add(0, listing.name());
    SkepStatement statement = (SkepStatement) owner.createStatement();
    try {
      statement.run(Call.LIST, values);
      statement.closeOnCompletion();
      return statement.requireResultSet();
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }
}
