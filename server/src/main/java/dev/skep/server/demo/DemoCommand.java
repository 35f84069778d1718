package dev.skep.server.demo;

import dev.skep.server.config.Installation;
import dev.skep.server.shell.ResultPrinter;
import dev.skep.server.syntax.Parameters;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code skep demo}. */
@Command(
    name = "demo",
    description = "Starts a scratch server, runs the example functions on it, and stops it.")
public final class DemoCommand implements Callable<Integer> {
  private record Step(String purpose, String... statements) {}

  @Override
  public Integer call() {
    Installation installation = Installation.current();
    System.out.println("Starting a server in a scratch home...");
    try (ScratchServer server = ScratchServer.start(installation)) {
      try (Connection connection = server.connect()) {
        System.out.println("Connected to " + connection.getMetaData().getURL());
        walkThrough(connection, steps(installation));
      }
    } catch (IOException | SQLException e) {
      System.err.println("skep: the demo failed: " + e.getMessage());
      return 1;
    }
    System.out.println(
        "\nThe server has stopped. To go on, run `bin/skep server`, and `bin/skep sql` beside it.");
    return 0;
  }

  private static void walkThrough(Connection connection, List<Step> steps)
      throws SQLException, IOException {
    ResultPrinter printer = new ResultPrinter(System.out, System.err);
    for (Step step : steps) {
      System.out.println("\n-- " + step.purpose());
      for (String sql : step.statements()) {
        System.out.println("skep> " + sql.replace("\n", "\n      ") + ";");
        System.out.println(printer.run(connection, sql, /* showRows= */ true));
      }
    }
  }

  private static List<Step> steps(Installation installation) {
    Path orders = installation.root().resolve("examples/data/orders.csv");
    Path jar = installation.jar("examples");
    return List.of(
        new Step(
            "Load ten orders from a CSV file.",
            "CREATE TABLE orders (order_id int, order_date date, customer_id int, amount int)\n"
                + "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
            "LOAD DATA LOCAL INPATH " + Parameters.quote(orders.toString()) + " INTO TABLE orders",
            "SELECT * FROM orders ORDER BY order_id"),
        new Step(
            "Add the jar that was built from examples/, and name two of its classes.",
            "ADD JAR " + Parameters.quote(jar.toString()),
            "CREATE TEMPORARY FUNCTION strip AS 'dev.skep.examples.Strip'",
            "CREATE TEMPORARY FUNCTION mean AS 'dev.skep.examples.Mean'",
            "DESCRIBE FUNCTION strip"),
        new Step(
            "Call a UDF. The arguments choose between its two overloads.",
            "SELECT strip('hadoop', 'ha') AS without_ha, strip('   hiveUDF ') AS without_blanks"),
        new Step(
            "Run an old-style, five-method UDAF for each customer.",
            "SELECT customer_id, mean(amount) AS mean_amount\n"
                + "FROM orders GROUP BY customer_id ORDER BY customer_id"));
  }
}
