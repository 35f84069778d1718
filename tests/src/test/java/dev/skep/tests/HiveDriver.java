package dev.skep.tests;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;

/** Apache Hive's JDBC driver, in a class loader of its own. */
public final class HiveDriver {
  private static final Map<String, Driver> DRIVERS = new HashMap<>();

  private HiveDriver() {}

  public static Connection connect(String url, String user, String password) throws SQLException {
    return connect("hive-driver", url, user, password);
  }

  /** Connects with the driver whose jars are in that folder of this module's build. */
  public static Connection connect(String folder, String url, String user, String password)
      throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    Driver hive = driver(folder);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(hive.getClass().getClassLoader());
    try {
      return hive.connect(url, properties);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** A source of new connections, for tools that cannot load a driver from another class loader. */
  public static DataSource dataSource(String url, String user) {
    return (DataSource)
        Proxy.newProxyInstance(
            HiveDriver.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (_, method, _) ->
                method.getName().equals("getConnection") ? connect(url, user, "") : 0);
  }

  private static synchronized Driver driver(String folder) throws SQLException {
    Driver driver = DRIVERS.get(folder);
    try {
      if (driver == null) {
        List<URL> jars = new ArrayList<>();
        for (Path jar : Project.filesUnder(Project.TARGET.resolve(folder), ".jar")) {
          jars.add(jar.toUri().toURL());
        }
        driver =
            new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                .loadClass("org.apache.hive.jdbc.HiveDriver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
        DRIVERS.put(folder, driver);
      }
      return driver;
    } catch (IOException | ReflectiveOperationException e) {
      throw new SQLException("Cannot load Hive's driver", e);
    }
  }
}
