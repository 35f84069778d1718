package dev.skep.tests;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Apache Hive's JDBC driver, in a class loader of its own. */
public final class HiveDriver {
  private static Driver driver;

  private HiveDriver() {}

  public static Connection connect(String url, String user, String password) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    Driver hive = driver();
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(hive.getClass().getClassLoader());
    try {
      return hive.connect(url, properties);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static synchronized Driver driver() throws SQLException {
    try {
      if (driver == null) {
        List<URL> jars = new ArrayList<>();
        for (Path jar : Project.filesUnder(Project.TARGET.resolve("hive-driver"), ".jar")) {
          jars.add(jar.toUri().toURL());
        }
        driver =
            new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                .loadClass("org.apache.hive.jdbc.HiveDriver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
      }
      return driver;
    } catch (IOException | ReflectiveOperationException e) {
      throw new SQLException("Cannot load Hive's driver", e);
    }
  }
}
