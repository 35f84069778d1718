package dev.skep.engine.builtin.own;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.sdk.Aggregate;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLog;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLogUtils;

/** A HyperLogLog sketch of 4,096 registers, whose standard error is 1.6%. */
@Aggregate(
    name = "ndv",
    description = "_FUNC_(value) - An estimate of count(DISTINCT value), in little memory")
public final class Ndv implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int INDEX_BITS = 12;

  private transient HyperLogLog sketch =
      HyperLogLog.builder().setNumRegisterIndexBits(INDEX_BITS).build();

  public void add(Object value) {
    sketch.addBytes(value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8));
  }

  public void merge(Ndv other) {
    sketch.merge(other.sketch);
  }

  public long result() {
    return sketch.count();
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    HyperLogLogUtils.serializeHLL(out, sketch);
  }

  private void readObject(ObjectInputStream in) throws IOException {
    sketch = HyperLogLogUtils.deserializeHLL(in);
  }
}
