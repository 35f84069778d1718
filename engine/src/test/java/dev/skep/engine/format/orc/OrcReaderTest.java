package dev.skep.engine.format.orc;

import static dev.skep.engine.table.TableFixture.over;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.format.FieldId;
import dev.skep.engine.table.TableFixture;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrcReaderTest {
  @TempDir Path folder;

  @Test
  void matchesByFieldId() throws IOException {
    var schema = TypeDescription.fromString("struct<a:int,b:struct<x:int,y:int>>");
    for (int id = 1; id <= schema.getMaximumId(); id++) {
      schema.findSubtype(id).setAttribute("iceberg.id", "1" + id);
    }
    String ids =
        "[{'field-id':12,'names':['a'],'fields':[{'field-id':14,'names':['x']},{'field-id':20,'names':['y']}]},{'field-id':21,'names':['b']}]";
    assertThat(
            new TableFixture(folder)
                .read(
                    over(
                        write(schema),
                        "orc",
                        "a struct<x:int,y:int>; b int",
                        FieldId.PROPERTY,
                        ids.replace('\'', '"'))))
        .containsExactly("{\"x\":4,\"y\":null}|null");
  }

  @Test
  void findsTheRowWithinAnAcidEvent() throws IOException {
    Path file =
        write(
            TypeDescription.fromString(
                "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<_col0:int,_col1:int>>"));
    assertThat(
            new TableFixture(folder)
                .read(over(file, "orc", "a int; b string; c int; acid.rowId bigint"), 1, 2, 3))
        .containsExactly("\"8\"|null|4");
  }

  /** One row, in which each number is the place of its type in the schema. */
  private Path write(TypeDescription schema) throws IOException {
    Path file = folder.resolve("rows");
    VectorizedRowBatch batch = schema.createRowBatch(1);
    fill(schema, batch.cols);
    batch.size = 1;
    var options = OrcFile.writerOptions(new Configuration(false)).setSchema(schema);
    try (Writer writer = OrcFile.createWriter(Uris.hadoopPath(file.toString()), options)) {
      writer.addRowBatch(batch);
    }
    return file;
  }

  private static void fill(TypeDescription struct, ColumnVector[] fields) {
    for (int i = 0; i < fields.length; i++) {
      if (fields[i] instanceof StructColumnVector inner) {
        fill(struct.getChildren().get(i), inner.fields);
      } else {
        ((LongColumnVector) fields[i]).vector[0] = struct.getChildren().get(i).getId();
      }
    }
  }
}
