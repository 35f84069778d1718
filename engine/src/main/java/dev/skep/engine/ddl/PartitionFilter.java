package dev.skep.engine.ddl;

import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.udf.UDFLike;

/** A clause such as {@code PARTITION (year < 2020, city = 'Oslo')}, which compares by type. */
record PartitionFilter(Table table, Domain domain, Predicate<Partition> patterns) {
  static PartitionFilter of(ASTNode clause, Table table) {
    Domain domain = Domain.ALL;
    Predicate<Partition> patterns = _ -> true;
    for (ASTNode item : Syntax.children(clause)) {
      int position = PartitionSpec.position(table, item);
      String operator = item.getChild(1).getText();
      ASTNode literal = Syntax.child(item, 2);
      if (operator.equalsIgnoreCase("like")) {
        Pattern pattern =
            Pattern.compile(
                UDFLike.likePatternToRegExp(PartitionSpec.text(literal)), Pattern.DOTALL);
        patterns =
            patterns.and(partition -> pattern.matcher(partition.values().get(position)).matches());
        domain = domain.and(Domain.of(position, Allowed.NOT_NULL));
      } else {
        String value = PartitionSpec.value(table.partitionColumns().get(position), literal);
        domain = domain.and(Domain.comparing(table, position, operator, value));
      }
    }
    return new PartitionFilter(table, domain, patterns);
  }

  List<Partition> select(TableParts parts) {
    return parts.partitions(domain).stream().filter(patterns).toList();
  }

  /** For partitions that the table may not have. */
  Predicate<Partition> test() {
    Predicate<List<String>> allowed = domain.ofPartitions(table.partitionColumns());
    return patterns.and(partition -> allowed.test(partition.values()));
  }
}
