package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableStringObjectInspector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.value.Value;
import java.util.Random;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredJavaObject;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLength;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

class LengthShortcutTest {
  private static final String[] PIECES = {"a", " ", "ß", "€", "😀", "\ud83d", "\ude00", "\0"};

  private final Random random = new Random(1);

  @Test
  void countsStringsAsHiveDoes() throws Exception {
    for (int run = 0; run < 2000; run++) {
      check(randomString(), javaStringObjectInspector);
    }
  }

  /** One buffer is reused, so stale bytes lie beyond a short text's end. */
  @Test
  void countsAnyBytesAsHiveDoes() throws Exception {
    Text reused = new Text();
    for (int run = 0; run < 2000; run++) {
      byte[] bytes = randomString().getBytes(UTF_8);
      if (run % 3 == 0) {
        random.nextBytes(bytes);
      } else if (run % 3 == 1) {
        bytes = ("x".repeat(random.nextInt(20)) + PIECES[random.nextInt(4)]).getBytes(UTF_8);
      }
      reused.set(bytes, 0, bytes.length);
      check(reused, writableStringObjectInspector);
      check(new Text(bytes), writableStringObjectInspector);
    }
  }

  private String randomString() {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(20), 0, PIECES.length).forEach(i -> text.append(PIECES[i]));
    return text.toString();
  }

  private static void check(Object text, ObjectInspector inspector) throws Exception {
    Value argument =
        new Value(inspector) {
          @Override
          public Object get() {
            return text;
          }
        };
    try (GenericUDFLength hive = new GenericUDFLength()) {
      hive.initialize(new ObjectInspector[] {inspector});
      assertThat(new LengthShortcut().apply(new Value[] {argument}))
          .isEqualTo(hive.evaluate(new DeferredObject[] {new DeferredJavaObject(text)}));
    }
  }
}
