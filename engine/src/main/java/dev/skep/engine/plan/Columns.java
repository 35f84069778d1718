package dev.skep.engine.plan;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Makes the columns of one statement. */
public final class Columns {
  /** Views and CTEs are inlined, so a short statement can unfold without bound. */
  private static final int LIMIT = 1_000_000;

  private int count;

  /** Leaves the ids up to this one to a plan that was bound elsewhere. */
  public void skipTo(int id) {
    count = Math.max(count, id);
  }

  public Column create(TypeInfo type) {
    if (++count > LIMIT) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "the query has over " + LIMIT + " columns once its views and CTEs are unfolded");
    }
    return new Column(count, type);
  }
}
