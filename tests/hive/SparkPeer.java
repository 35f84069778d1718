import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input in Spark, and prints the rows and then the outcome. Two commands do
 * what Spark's SQL cannot: {@code EQUALITY table column value} and {@code DEFAULT table column
 * value}.
 */
public final class SparkPeer {
  public static void main(String[] arguments) throws Exception {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        run(spark, line);
        System.out.println("@ok");
      } catch (Exception e) {
        System.out.println("@failed " + e.toString().replace('\n', ' '));
      }
    }
    spark.stop();
  }

  private static void run(SparkSession spark, String line) throws Exception {
    String[] words = line.split(" ");
    if (words[0].equals("EQUALITY")) {
      delete(Spark3Util.loadIcebergTable(spark, words[1]), words[2], words[3]);
    } else if (words[0].equals("DEFAULT")) {
      Spark3Util.loadIcebergTable(spark, words[1])
          .updateSchema()
          .addColumn(words[2], Types.StringType.get(), Literal.of(words[3]))
          .commit();
    } else {
      for (Row row : spark.sql(line).collectAsList()) {
        var cells = new StringJoiner(" | ", "@row ", "");
        for (int i = 0; i < row.size(); i++) {
          cells.add(row.isNullAt(i) ? "NULL" : row.get(i).toString());
        }
        System.out.println(cells);
      }
    }
  }

  private static void delete(Table table, String column, String value) throws Exception {
    Schema key = table.schema().select(column);
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(
                table.io().newOutputFile(table.location() + "/" + UUID.randomUUID() + ".parquet"))
            .withSpec(table.spec())
            .rowSchema(key)
            .equalityFieldIds(key.columns().get(0).fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      Record row = GenericRecord.create(key);
      row.set(0, value.equals("NULL") ? null : value);
      writer.write(row);
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
