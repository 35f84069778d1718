package dev.skep.engine.format;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.LongWritable;

/** Takes from a scan the rows that were deleted since their files were written, in any format. */
public final class LeftOutRows extends GenericUDF {
  private final List<TableFile> files;
  private final BooleanWritable kept = new BooleanWritable();
  private long fileIndex = -1;
  private LongPredicate leftOut = _ -> false;

  private LeftOutRows(List<TableFile> files) {
    this.files = files;
  }

  /** The part must give each row's file and position. */
  public static ScanPart without(Execution execution, ScanPart part) {
    if (part.files().stream().allMatch(file -> file.leftOut() == null)) {
      return part;
    }
    List<Column> inputs =
        List.of(
            new Column(0, TypeInfoFactory.longTypeInfo),
            new Column(1, TypeInfoFactory.longTypeInfo));
    var call =
        new Expr.Call(
            execution.functions().internal("is_kept", () -> new LeftOutRows(part.files())),
            inputs.stream().<Expr>map(Expr.Ref::new).toList(),
            TypeInfoFactory.booleanTypeInfo);
    return part.where(
        execution.scalar(call, inputs, List.of(part.fileIndex(), part.rowPosition())));
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    long index = ((LongWritable) arguments[0].get()).get();
    if (index != fileIndex) {
      Supplier<LongPredicate> positions = files.get((int) index).leftOut();
      leftOut = positions == null ? _ -> false : positions.get();
      fileIndex = index;
    }
    kept.set(!leftOut.test(((LongWritable) arguments[1].get()).get()));
    return kept;
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("is_kept", children);
  }
}
