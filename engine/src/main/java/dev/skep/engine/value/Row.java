package dev.skep.engine.value;

import dev.skep.engine.plan.Column;

/** The input row on which expressions are being evaluated. */
public abstract class Row {
  private int index;
  private long stamp;
  private int first;
  private int end = 1;

  /** A new node that reads the column, into objects that no other node shares. */
  public abstract Value column(Column column);

  public final void moveTo(int row) {
    index = row;
    stamp++;
  }

  /** Says which rows the next batch has: from {@code first}, and before {@code end}. */
  public final void span(int first, int end) {
    this.first = first;
    this.end = end;
  }

  public final int first() {
    return first;
  }

  public final int end() {
    return end;
  }

  public final int index() {
    return index;
  }

  /** Differs for every row visited, so that a call can tell whether it has run. */
  public final long stamp() {
    return stamp;
  }

  /** For expressions that read no column. */
  public static Row empty() {
    return new Row() {
      @Override
      public Value column(Column column) {
        throw new IllegalArgumentException("not a constant: " + column);
      }
    };
  }
}
