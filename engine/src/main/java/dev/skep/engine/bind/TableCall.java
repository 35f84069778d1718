package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.childrenFrom;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.jspecify.annotations.Nullable;

/** A call of a table function, in a lateral view or as all of a select list. */
record TableCall(TableFunction function, List<Expr> arguments, ASTNode item) {
  /** The call in a TOK_SELEXPR, if it holds one. */
  static @Nullable TableCall find(ExpressionBinder rows, ASTNode item) {
    ASTNode call = child(item, 0);
    TableFunction function = new CallBinder(rows).tableFunction(call);
    if (function == null) {
      return null;
    }
    List<Expr> arguments =
        call.getType() == HiveParser.TOK_FUNCTIONSTAR
            ? rows.scope().star(null).stream().map(Named::value).toList()
            : rows.bindAll(CallBinder.arguments(call));
    return new TableCall(function, arguments, item);
  }

  /** The names are those of the produced columns; the plan has the kept ones too. */
  Relation generate(Binder binder, Plan input, List<Column> kept, boolean outer) {
    StructTypeInfo row =
        CallBinder.checking(item, function.name(), () -> function.rowType(arguments));
    List<Column> produced =
        row.getAllStructFieldTypeInfos().stream().map(binder.columns()::create).toList();
    List<String> names =
        childrenFrom(item, 1).stream()
            .filter(node -> node.getType() != HiveParser.TOK_TABALIAS)
            .map(Names::identifier)
            .toList();
    if (names.isEmpty()) {
      names = row.getAllStructFieldNames().stream().map(n -> n.toLowerCase(Locale.ROOT)).toList();
    } else if (names.size() != produced.size()) {
      throw new SkepException(
          ErrorCode.UDTF_ALIASES,
          "The number of aliases supplied in the AS clause does not match the number of columns"
              + " output by the UDTF expected %d aliases but got %d"
                  .formatted(produced.size(), names.size()));
    }
    ASTNode alias = Syntax.find(item, HiveParser.TOK_TABALIAS);
    Projection projection = new Projection(input, binder.columns());
    List<Expr> operands = projection.operands(arguments);
    return new Relation(
        new Plan.Generate(projection.build(), function, operands, outer, kept, produced),
        Relation.named(alias == null ? null : Names.identifier(child(alias, 0)), names, produced));
  }
}
