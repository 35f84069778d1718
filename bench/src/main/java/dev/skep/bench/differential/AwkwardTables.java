package dev.skep.bench.differential;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** The tables t and u, as text files that both servers read. */
final class AwkwardTables {
  private static final String COLUMNS = "columns.txt";

  private AwkwardTables() {}

  /** Changes with the tables' contents. */
  static String version() {
    return Integer.toHexString(Resource.lines(COLUMNS).hashCode());
  }

  static void create(Servers servers) throws IOException, SQLException {
    create("t", 32, servers);
    create("u", 12, servers);
  }

  private static void create(String name, int count, Servers servers)
      throws IOException, SQLException {
    List<StringJoiner> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      rows.add(new StringJoiner("|").add(String.valueOf(id)));
    }
    StringJoiner columns = new StringJoiner(", ").add("id int");
    for (String line : Resource.lines(COLUMNS)) {
      List<String> values = new ArrayList<>(List.of(line.split(" ; ", -1)));
      columns.add(values.set(0, Answer.NULL));
      List<String> cells = new ArrayList<>();
      while (cells.size() < count) {
        cells.addAll(values);
      }
      Collections.shuffle(cells, new Random((name + line).hashCode()));
      for (int id = 0; id < count; id++) {
        rows.get(id).add(cells.get(id));
      }
    }
    servers.table(name, columns.toString(), rows.stream().map(StringJoiner::toString).toList());
  }
}
