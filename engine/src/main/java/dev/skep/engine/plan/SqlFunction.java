package dev.skep.engine.plan;

import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * A function in SQL. The binder puts its body in the place of each call, so no plan holds it.
 *
 * @param result a struct of its columns, if the body is a query
 * @param check throws unless the arguments fit the parameters
 */
public record SqlFunction(
    String name,
    StructTypeInfo parameters,
    TypeInfo result,
    boolean isTable,
    String body,
    Consumer<List<Expr>> check)
    implements Function {
  @Override
  public Class<?> implementation() {
    return SqlFunction.class;
  }

  @Override
  public boolean isUserCode() {
    return false;
  }
}
