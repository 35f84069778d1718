package dev.skep.registry.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.model.Buckets;
import dev.skep.model.Constraint;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.registry.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Catalogs hold this JSON, so every later release must read it. Never edit the samples. */
class StoredFormatTest {
  @Test
  void table() {
    String stored =
        """
        {"name":{"database":"d","name":"t"},"kind":"EXTERNAL_TABLE","temporary":false,
         "columns":[{"name":"a","type":"int","comment":"c"}],
         "partitionColumns":[{"name":"p","type":"date","comment":""}],
         "storage":{"serde":"s","inputFormat":"i","outputFormat":"o","serdeProperties":{"field.delim":"\\u0001"}},
         "properties":{"k":"v"},"location":"file:/t","viewText":null,
         "buckets":{"columns":["a"],"sortedBy":[{"name":"a","ascending":true}],"count":4},
         "constraints":[{"name":"pk","kind":"PRIMARY_KEY","columns":["a"],"detail":"","rely":true}]}
        """;
    assertThat(Json.read(stored, Table.class))
        .isEqualTo(
            new Table(
                new QualifiedName("d", "t"),
                Table.Kind.EXTERNAL_TABLE,
                false,
                List.of(new TableColumn("a", "int", "c")),
                List.of(new TableColumn("p", "date", "")),
                new Storage("s", "i", "o", Map.of("field.delim", "\1")),
                Map.of("k", "v"),
                "file:/t",
                null,
                new Buckets(List.of("a"), List.of(new Buckets.SortColumn("a", true)), 4),
                List.of(
                    new Constraint(
                        "pk", Constraint.Kind.PRIMARY_KEY, List.of("a"), "", true, false))));
  }

  @Test
  void journalEntry() {
    assertThat(
            Json.readList(
                "[{\"kind\":\"OLD_FILE\",\"uri\":\"file:/t/0\",\"modified\":7}]", Leftover[].class))
        .containsExactly(new Leftover(Leftover.Kind.OLD_FILE, "file:/t/0", 7));
  }

  @Test
  void aListedTimeMatchesTheWholeSecondsThatS3GivesForOneFile() {
    var listed = new Leftover(Leftover.Kind.OLD_FILE, "s3a://b/t/0", 7_123);

    assertThat(listed.isStill(7_000)).isTrue();
    assertThat(listed.isStill(8_000)).isFalse();
    assertThat(new Leftover(Leftover.Kind.OLD_FILE, "file:/t/0", 7_123).isStill(7_000)).isFalse();
  }

  /** Partitions are looked up by this text. */
  @Test
  void partitionValues() {
    assertThat(Json.write(List.of("é/\"", "\n"))).isEqualTo("[\"é/\\\"\",\"\\n\"]");
  }
}
