package dev.skep.engine.table;

import static org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.IntWritable;
import org.jspecify.annotations.Nullable;

/** Numbers the partitions that a write's rows go to, as they turn up. Safe on any thread. */
public final class DynamicPartitions {
  private static final String LIMIT_SETTING = "hive.exec.max.dynamic.partitions";
  private static final int DEFAULT_LIMIT = 10_000;

  private final List<String> staticValues;
  private final List<Column> columns;
  private final StatementContext context;
  private final Map<List<String>, Integer> numbers = new HashMap<>();
  private final List<List<String>> partitions = new ArrayList<>();

  /** The columns give the values that follow the static ones. */
  DynamicPartitions(StatementContext context, List<String> staticValues, List<Column> columns) {
    this.staticValues = staticValues;
    this.columns = columns;
    this.context = context;
  }

  /** Refuses a write to more partitions than its session allows. */
  public static void checkCount(StatementContext context, int count) {
    int limit =
        context.session().settings().containsKey(LIMIT_SETTING)
            ? context.conf().getInt(LIMIT_SETTING, DEFAULT_LIMIT)
            : DEFAULT_LIMIT;
    if (count > limit) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement writes to more than %d dynamic partitions. If that is intended, raise %s."
              .formatted(limit, LIMIT_SETTING));
    }
  }

  /** Whether every row goes to the one partition that the static values name. */
  boolean isStatic() {
    return columns.isEmpty();
  }

  List<String> staticValues() {
    return staticValues;
  }

  /** An expression for the number of a row's partition. */
  String numberSql(Execution execution) {
    var call =
        new Expr.Call(
            execution.functions().internal("partition", Numbering::new),
            columns.stream().<Expr>map(Expr.Ref::new).toList(),
            TypeInfoFactory.intTypeInfo);
    return execution.scalar(call, columns, columns.stream().map(Column::sqlName).toList());
  }

  synchronized List<String> values(int number) {
    return partitions.get(number);
  }

  private synchronized int number(List<@Nullable Object> key) {
    List<String> values = new ArrayList<>(staticValues);
    for (int i = 0; i < columns.size(); i++) {
      values.add(PartitionValues.format(key.get(i), columns.get(i).type()));
    }
    return numbers.computeIfAbsent(
        values,
        _ -> {
          checkCount(context, partitions.size() + 1);
          partitions.add(values);
          return partitions.size() - 1;
        });
  }

  /** One thread's view, which makes text only of the values that are new to it. */
  private final class Numbering extends GenericUDF {
    private final Map<List<@Nullable Object>, IntWritable> known = new HashMap<>();
    private final List<@Nullable Object> key = Arrays.asList(new Object[columns.size()]);
    private ObjectInspector[] inspectors = {};

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      inspectors = arguments;
      return PrimitiveObjectInspectorFactory.writableIntObjectInspector;
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      for (int i = 0; i < arguments.length; i++) {
        key.set(i, arguments[i].get());
      }
      IntWritable number = known.get(key);
      if (number == null) {
        List<@Nullable Object> copy = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
          copy.add(ObjectInspectorUtils.copyToStandardObject(key.get(i), inspectors[i], WRITABLE));
        }
        number = new IntWritable(number(copy));
        known.put(copy, number);
      }
      return number;
    }

    @Override
    public String getDisplayString(String[] children) {
      return getStandardDisplayString("partition", children);
    }
  }
}
