package dev.skep.engine.builtin.own;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Fails where a constraint is false. Not deterministic, so that no optimizer moves the call. */
@SuppressWarnings("deprecation")
@UDFType(deterministic = false)
public final class ConstraintGuard extends UDF {
  public boolean evaluate(@Nullable BooleanWritable holds, Text message) {
    if (holds != null && !holds.get()) {
      throw new SkepException(ErrorCode.BAD_DATA, message.toString());
    }
    return true;
  }
}
