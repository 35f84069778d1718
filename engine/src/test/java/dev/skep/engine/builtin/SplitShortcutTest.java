package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.getPrimitiveWritableConstantObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableStringObjectInspector;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.value.Value;
import java.util.Random;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredJavaObject;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFSplit;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

class SplitShortcutTest {
  private static final String[] PIECES = {"a", ",", ",,", " ", "ß", "€", "😀", "\0"};

  /** One buffer is reused, so stale bytes lie beyond a short text's end. */
  @Test
  void splitsAnyBytesAsHiveDoes() throws Exception {
    Random random = new Random(1);
    Text text = new Text();
    Text comma = new Text(",");
    Value argument =
        new Value(writableStringObjectInspector) {
          @Override
          public Object get() {
            return text;
          }
        };
    try (GenericUDFSplit hive = new GenericUDFSplit()) {
      hive.initialize(
          new ObjectInspector[] {
            writableStringObjectInspector,
            getPrimitiveWritableConstantObjectInspector(stringTypeInfo, comma)
          });
      for (int run = 0; run < 4000; run++) {
        StringBuilder pieces = new StringBuilder();
        random.ints(random.nextInt(12), 0, PIECES.length).forEach(i -> pieces.append(PIECES[i]));
        byte[] bytes = pieces.toString().getBytes(UTF_8);
        if (run % 2 == 0 && bytes.length > 0) {
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        text.set(bytes, 0, bytes.length);
        assertThat(new SplitShortcut((byte) ',').apply(new Value[] {argument}))
            .isEqualTo(
                hive.evaluate(
                    new DeferredObject[] {
                      new DeferredJavaObject(text), new DeferredJavaObject(comma)
                    }));
      }
    }
  }
}
