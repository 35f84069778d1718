package dev.skep.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** The JDBC driver, for URLs of the form {@code jdbc:skep://HOST:PORT/DATABASE}. */
public final class SkepDriver extends UnregisteredDriver {
  static {
    new SkepDriver().register();
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    return factory.newConnection(this, factory, url, info == null ? new Properties() : info);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
    return ConnectionOptions.NAMES.stream()
        .map(name -> new DriverPropertyInfo(name, info == null ? null : info.getProperty(name)))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new EmptyListings(connection);
  }

  @Override
  protected AvaticaFactory createFactory() {
    return new SkepFactory();
  }

  @Override
  protected String getConnectStringPrefix() {
    return ConnectionOptions.URL_PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    String version =
        requireNonNullElse(SkepDriver.class.getPackage().getImplementationVersion(), "0.0");
    int major = versionPart(version, 0);
    int minor = versionPart(version, 1);
    return new DriverVersion(
        "Skep JDBC", version, "Skep", version, false, major, minor, major, minor);
  }

  static int versionPart(String version, int index) {
    String[] parts = version.split("\\D+");
    return index < parts.length && !parts[index].isEmpty() ? Integer.parseInt(parts[index]) : 0;
  }
}
