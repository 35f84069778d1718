package dev.skep.engine.ddl;

import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.PartitionValues;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.udf.UDFLike;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A clause such as {@code PARTITION (year < 2020, city = 'Oslo')}, which compares by type. */
final class PartitionFilter {
  private PartitionFilter() {}

  static Predicate<Partition> of(ASTNode clause, Table table) {
    Predicate<Partition> filter = _ -> true;
    for (ASTNode item : Syntax.children(clause)) {
      int position = PartitionSpec.position(table, item);
      Predicate<String> condition = condition(table.partitionColumns().get(position), item);
      filter = filter.and(partition -> condition.test(partition.values().get(position)));
    }
    return filter;
  }

  private static Predicate<String> condition(TableColumn column, ASTNode item) {
    String operator = item.getChild(1).getText();
    ASTNode literal = Syntax.child(item, 2);
    Predicate<String> isNull = Partition.NULL_VALUE::equals;
    if (operator.equalsIgnoreCase("like")) {
      String regex = UDFLike.likePatternToRegExp(PartitionSpec.text(literal));
      return isNull.negate().and(Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate());
    }
    String value = PartitionSpec.value(column, literal);
    return switch (operator) {
      case "=", "==" -> value::equals;
      case "<>", "!=" -> isNull.or(value::equals).negate();
      case "<" -> ordered(column, value, order -> order < 0);
      case "<=" -> ordered(column, value, order -> order <= 0);
      case ">" -> ordered(column, value, order -> order > 0);
      case ">=" -> ordered(column, value, order -> order >= 0);
      default -> throw Syntax.unsupported("the operator " + operator + " in a partition spec");
    };
  }

  private static Predicate<String> ordered(TableColumn column, String bound, IntPredicate accepts) {
    if (bound.equals(Partition.NULL_VALUE)) {
      throw Syntax.invalid("The default partition can be compared with = and <> only");
    }
    TypeInfo type = Types.of(column.type());
    ObjectInspector inspector = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
    Object limit = PartitionValues.parse(bound, type);
    return text -> {
      Object value = PartitionValues.parse(text, type);
      return value != null
          && accepts.test(ObjectInspectorUtils.compare(value, inspector, limit, inspector));
    };
  }
}
