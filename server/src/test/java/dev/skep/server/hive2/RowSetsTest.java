package dev.skep.server.hive2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.model.Type;
import dev.skep.rows.Batch;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import dev.skep.server.session.Slice;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads both kinds of row set back with Thrift's generated classes. */
class RowSetsTest {
  private final Random random = new Random(7);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "tinyint",
        "smallint",
        "int",
        "bigint",
        "float",
        "double",
        "string",
        "binary"
      })
  void slicesOfBatchesArriveWhole(String type) throws TException {
    for (int round = 0; round < 50; round++) {
      List<Object> expected = new ArrayList<>();
      List<Slice> slices = new ArrayList<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        var builder = new BatchBuilder(List.of(Encoding.of(type)));
        List<Object> values = new ArrayList<>();
        random
            .ints(1 + random.nextInt(30))
            .forEach(it -> values.add(add(builder.column(0), type, it)));
        Batch batch = builder.build();
        int start = random.nextInt(values.size());
        int end = random.nextInt(start, values.size()) + 1;
        slices.add(new Slice(batch, start, end));
        expected.addAll(values.subList(start, end));
      }

      Object column = sent("V6", type, slices).getColumns().getFirst().getFieldValue();
      List<Object> byColumn = new ArrayList<>((List<?>) field(column, 1));
      byColumn.replaceAll(
          it -> it instanceof ByteBuffer b ? StandardCharsets.UTF_8.decode(b).toString() : it);
      BitSet.valueOf((byte[]) field(column, 2)).stream().forEach(row -> byColumn.set(row, null));
      assertThat(byColumn).isEqualTo(expected);

      assertThat(sent("V1", type, slices).getRows())
          .map(row -> field(row.getColVals().getFirst().getFieldValue(), 1))
          .isEqualTo(expected);
    }
  }

  private static TRowSet sent(String version, String type, List<Slice> slices) throws TException {
    var protocol = TProtocolVersion.valueOf("HIVE_CLI_SERVICE_PROTOCOL_" + version);
    TRowSet written = RowSets.of(protocol, 5, List.of(ColumnKind.of(new Type(type))), slices);
    TRowSet read = new TRowSet();
    new TDeserializer().deserialize(read, new TSerializer().serialize(written));
    assertThat(read.getStartRowOffset()).isEqualTo(5);
    return read;
  }

  @SuppressWarnings("unchecked")
  private static Object field(Object struct, int id) {
    var base = (TBase<?, TFieldIdEnum>) struct;
    return base.isSet(base.fieldForId(id)) ? base.getFieldValue(base.fieldForId(id)) : null;
  }

  /** Adds a value, and gives it as a client should see it. */
  private static Object add(BatchBuilder.ColumnBuilder column, String type, int seed) {
    Object value =
        switch (type) {
          case "boolean" -> seed > 0;
          case "tinyint" -> (byte) seed;
          case "smallint" -> (short) seed;
          case "int" -> seed;
          case "bigint" -> seed * 4_000_000_000L;
          case "float", "double" -> (seed % 1000) / 10.0;
          default -> "é".repeat(seed & 3);
        };
    if (seed % 5 == 0) {
      column.addNull();
      return null;
    }
    switch (value) {
      case Boolean flag -> column.addLong(flag ? 1 : 0);
      case Double real -> column.addDouble(type.equals("float") ? real.floatValue() : real);
      case Number whole -> column.addLong(whole.longValue());
      default -> column.addString(value.toString());
    }
    return value;
  }
}
