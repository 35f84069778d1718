package dev.skep.engine.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.table.TableFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroReaderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'long','logicalType':'timestamp-micros'}       # -1       # timestamp    # "1969-12-31 23:59:59.999999"
      {'type':'long','logicalType':'local-timestamp-nanos'}  # 1        # string       # "1970-01-01 00:00:00.000000001"
      {'type':'long','logicalType':'timestamp-micros'}       # 5        # bigint       # 5
      {'type':'fixed','name':'d','size':1,'logicalType':'decimal','precision':2,'scale':1} # 'A' # decimal(9,3) # 6.5
      'long'                                                 # 3000000000 # int        # null
      {'type':'enum','name':'e','symbols':['A','B']}         # 'B'      # string       # "B"
      {'type':'map','values':'int'}                          # {'foo':1,'bar':2} # map<string,bigint> # {"bar":2,"foo":1}
      """)
  void readsByTheFilesSchema(String stored, String value, String declared, String expected)
      throws IOException {
    assertThat(
            new TableFixture(folder)
                .read(TableFixture.over(write(stored, value), "avro", "v " + declared)))
        .containsExactly(expected);
  }

  @Test
  void followsTheTablesAliasesAndDefaults() throws IOException {
    String schema =
        "{'type':'record','name':'t','fields':[{'name':'added','type':{'type':'array','items':'int'},'default':[7]},{'name':'w','aliases':['v'],'type':'int'}]}";
    assertThat(
            new TableFixture(folder)
                .read(
                    TableFixture.over(
                        write("'int'", "1"),
                        "avro",
                        "",
                        "avro.schema.literal",
                        schema.replace('\'', '"'))))
        .containsExactly("[7]|1");
  }

  @Test
  void aFileThatIsCutShortIsAnError() throws IOException {
    Path file = write("'int'", "1");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 20));
    assertThatThrownBy(
            () -> new TableFixture(folder).read(TableFixture.over(file, "avro", "v int")))
        .hasMessageContainingAll(file.toString(), "cut short");
  }

  private Path write(String type, String value) throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                "{'type':'record','name':'r','fields':[{'name':'v','type':%s}]}"
                    .formatted(type)
                    .replace('\'', '"'));
    Path file = folder.resolve("rows");
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.xzCodec(0)).create(schema, file.toFile());
      writer.append(
          new GenericDatumReader<>(schema)
              .read(
                  null,
                  DecoderFactory.get()
                      .jsonDecoder(schema, "{'v':%s}".formatted(value).replace('\'', '"'))));
    }
    return file;
  }
}
