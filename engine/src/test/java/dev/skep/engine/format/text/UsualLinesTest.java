package dev.skep.engine.format.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.table.TableFixture;
import dev.skep.engine.table.TestTable;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An input format of a table's own takes away the shortcut, and so gives the SerDe's answer. */
class UsualLinesTest {
  @TempDir Path folder;
  private final Random random = new Random(20);

  /** Reads what Hadoop's does. */
  public static final class OwnInput extends org.apache.hadoop.mapred.TextInputFormat {}

  @Test
  void csvIsReadAsTheSerDeReadsIt() throws IOException {
    compare(
        "OpenCSVSerde",
        "a string; b string; c string",
        () ->
            some(
                5,
                ",",
                () ->
                    pick(
                        "",
                        "",
                        "a",
                        " é ",
                        "\"\"",
                        "\"a,b\"",
                        "\"\"\"\"",
                        "\"a\"\"b\"",
                        "\"\"\"a\"\"\"",
                        "\"\"\",\"\"\"",
                        "\",\"",
                        "\" \"",
                        "a\\\\b",
                        " \"a\"",
                        "\"a\\\"b\"")));
  }

  @Test
  void jsonIsReadAsTheSerDeReadsIt() throws IOException {
    Supplier<String> number =
        () ->
            pick(
                "0",
                "-0",
                "-0.0",
                "7",
                "-128",
                "128",
                "1.5",
                "1.255",
                "1e2",
                "0.1E-3",
                "16777217",
                "3000000000",
                "0.30000000000000004",
                "null",
                "\"12\"",
                "true");
    Supplier<String> text =
        () -> pick("\"\"", "\"é \"", "\"abcd\"", "\"a\\\"\\u00e9\\\\\"", "null", "1.50", "false");
    Supplier<String> list = () -> "[" + some(3, ", ", number) + "]";
    Supplier<String> field =
        () ->
            switch (random.nextInt(9)) {
              case 0, 1 ->
                  pick("\"t\"", "\"I\"", "\"f\"", "\"d\"", "\"n\"", "\"_col0\"", "\"\\u0074\"")
                      + " : "
                      + number.get();
              case 2 -> pick("\"s\":", "\"v\":") + text.get();
              case 3 -> "\"day\":" + pick("\"2024-02-29\"", "\"2024-1-1\"", "null");
              case 4 ->
                  "\"at\":"
                      + pick(
                          "\"2024-02-29 01:02:03\"",
                          "\"2024-02-29 01:02:03.25\"",
                          "\"2024-02-29T01:02:03\"");
              case 5 ->
                  "\"m\":{"
                      + some(4, ",", () -> pick("\"a\":", "\"b\":", "\"\":") + list.get())
                      + "}";
              case 6 ->
                  "\"p\":["
                      + some(
                          3,
                          ",",
                          () ->
                              pick(
                                  "null",
                                  "{}",
                                  "{\"X\":" + number.get() + ",\"y\":" + text.get() + "}"))
                      + "]";
              case 7 -> "\"b\":" + pick("true", "false", "null", "\"false\"", "0");
              default -> "\"other\":" + pick(text.get(), "{\"t\":[{},[]]}", list.get());
            };
    compare(
        "JsonSerDe",
        "t tinyint; i int; f float; d double; n decimal(4,2); s string; v varchar(3); day date; at timestamp; b boolean; m map<string,array<int>>; p array<struct<x:int,y:string>>",
        () -> "{" + some(4, ",", field) + "}");
  }

  private void compare(String serde, String columns, Supplier<String> line) throws IOException {
    var tables = new TableFixture(folder);
    Path file =
        Files.write(
            folder.resolve("lines"),
            Stream.generate(line).limit(Integer.getInteger("rounds", 1500)).toList());
    TestTable table = TableFixture.over(file, serde, columns);
    Storage usual = table.table().storage();
    Table own =
        table
            .table()
            .edited(
                draft ->
                    draft.storage =
                        new Storage(
                            usual.serde(),
                            OwnInput.class.getName(),
                            usual.outputFormat(),
                            Map.of()));
    List<String> lines = Files.readAllLines(file);
    List<String> quick = tables.read(table);
    List<String> hives = tables.read(table.describedAs(own));
    assertThat(quick).hasSameSizeAs(lines);
    for (int i = 0; i < lines.size(); i++) {
      assertThat(quick.get(i)).as(lines.get(i)).isEqualTo(hives.get(i));
    }
  }

  private String some(int bound, String separator, Supplier<String> part) {
    return String.join(separator, Stream.generate(part).limit(random.nextInt(bound)).toList());
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
