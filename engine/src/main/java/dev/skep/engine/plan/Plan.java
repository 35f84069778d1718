package dev.skep.engine.plan;

import java.util.List;

/** A relational operator. */
public interface Plan {
  List<Column> columns();
}
