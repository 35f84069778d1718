package dev.skep.engine.format.serde;

import dev.skep.engine.format.text.Lines;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.RecordReader;
import org.jspecify.annotations.Nullable;

/** The records of a split, as a SerDe takes them. */
interface Records extends Closeable {
  /** The next record, which the call after it may overwrite; null at the end. */
  @Nullable Writable next() throws IOException;

  /** Where the last record is, in words. */
  String place();

  static Records of(Lines lines) {
    var text = new Text();
    return new Records() {
      @Override
      public @Nullable Writable next() throws IOException {
        if (!lines.next()) {
          return null;
        }
        text.set(lines.bytes(), lines.start(), lines.end() - lines.start());
        return text;
      }

      @Override
      public String place() {
        return lines.place();
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  static <K, V> Records of(RecordReader<K, V> reader) {
    K key = reader.createKey();
    V value = reader.createValue();
    return new Records() {
      @Override
      public @Nullable Writable next() throws IOException {
        return reader.next(key, value) ? (Writable) value : null;
      }

      @Override
      public String place() {
        return "a record";
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }
}
