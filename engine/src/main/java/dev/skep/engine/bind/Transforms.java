package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Script;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Binds a TRANSFORM, MAP or REDUCE, after its input expressions. */
final class Transforms {
  private static final int INPUT_FORMAT = 1;
  private static final int COMMAND = 3;
  private static final int OUTPUT_FORMAT = 4;
  private static final int COLUMNS = 6;

  private Transforms() {}

  /** Pipes all columns of the input through the script that the TOK_TRANSFORM names. */
  static Relation bind(Binder binder, ASTNode node, Plan input) {
    if (!binder.context().session().mayRunCode()) {
      throw new SkepException(ErrorCode.NOT_ALLOWED, "TRANSFORM needs the developer role");
    }
    binder.context().beginOwnCode();
    boolean defaultColumns = node.getChildCount() <= COLUMNS;
    List<String> names = new ArrayList<>(defaultColumns ? List.of("key", "value") : List.of());
    List<TypeInfo> types =
        new ArrayList<>(Collections.nCopies(names.size(), TypeInfoFactory.stringTypeInfo));
    for (ASTNode column : defaultColumns ? List.<ASTNode>of() : children(child(node, COLUMNS))) {
      boolean typed = column.getType() == HiveParser.TOK_TABCOL;
      String name = Names.identifier(typed ? child(column, 0) : column);
      if (names.contains(name)) {
        throw Syntax.invalid(column, "Column alias already exists: " + name);
      }
      names.add(name);
      types.add(typed ? TypeTrees.type(child(column, 1)) : TypeInfoFactory.stringTypeInfo);
    }
    Script script =
        new Script(
            Names.string(child(node, COMMAND)),
            format(binder, node, INPUT_FORMAT),
            format(binder, node, OUTPUT_FORMAT),
            defaultColumns);
    List<Column> columns = types.stream().map(binder.columns()::create).toList();
    return Relation.of(new Plan.Transform(input, script, columns), null, names);
  }

  /** A ROW FORMAT, and the RECORDWRITER or RECORDREADER that follows it. */
  private static Script.Format format(Binder binder, ASTNode node, int index) {
    ASTNode serde = child(node, index);
    ASTNode record = child(node, index + 1);
    String recordClass = record.getChildCount() == 0 ? null : Names.string(child(record, 0));
    if (serde.getChildCount() == 0) {
      return new Script.Format(null, Map.of(), recordClass);
    }
    Storage storage = StorageClauses.of(serde, StorageClauses.TEXT, binder.context().conf());
    return new Script.Format(storage.serde(), storage.serdeProperties(), recordClass);
  }
}
