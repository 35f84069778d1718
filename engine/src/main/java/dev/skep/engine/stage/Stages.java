package dev.skep.engine.stage;

import dev.skep.engine.*;
import dev.skep.engine.duckdb.*;
import dev.skep.engine.function.*;
import dev.skep.engine.plan.*;
import dev.skep.engine.script.*;
import dev.skep.protocol.function.*;
import java.util.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;

public final class Stages {
  public Stages(
      Execution execution, StatementContext context, dev.skep.engine.loader.StatementCode code) {}

  public static boolean isNeededFor(TableFunction function) {
    throw new UnsupportedOperationException();
  }

  /** childSql is a SELECT of exactly the inputs, in order. Output i is expression i. */
  public String project(
      String childSql, List<Column> inputs, List<Expr> expressions, List<Column> outputs) {
    throw new UnsupportedOperationException();
  }

  /** Gives the kept inputs and then the produced columns. */
  public String tableFunction(
      String childSql,
      List<Column> inputs,
      List<Column> kept,
      TableFunction function,
      List<Expr> arguments,
      List<Column> produced,
      boolean outer) {
    throw new UnsupportedOperationException();
  }

  public String transform(
      String childSql, List<Column> inputs, Script script, List<Column> outputs) {
    throw new UnsupportedOperationException();
  }
}
