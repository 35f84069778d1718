package samples;

import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.TextRecordReader;
import org.apache.hadoop.hive.ql.exec.TextRecordWriter;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** Writes each of a script's records twice. */
public class Twice extends TextRecordWriter {
  @Override
  public void write(Writable row) throws IOException {
    super.write(row);
    super.write(row);
  }

  /** Adds an exclamation mark to each record. */
  public static class Reader extends TextRecordReader {
    @Override
    public int next(Writable row) throws IOException {
      int length = super.next(row);
      ((Text) row).set(row + "!");
      return length;
    }
  }
}
