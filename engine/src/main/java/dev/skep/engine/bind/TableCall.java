package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.childrenFrom;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Function;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.plan.SqlFunction;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFGetSQLSchema;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** A call of a table function, in a lateral view or as all of a select list. */
record TableCall(Function function, List<Expr> arguments, ASTNode item, Surroundings surroundings) {
  /** The call in a TOK_SELEXPR, if it holds one. */
  static @Nullable TableCall find(ExpressionBinder rows, ASTNode item) {
    ASTNode call = child(item, 0);
    Function function = new CallBinder(rows).tableFunction(call);
    if (function == null) {
      return null;
    }
    List<Expr> arguments =
        call.getType() == HiveParser.TOK_FUNCTIONSTAR
            ? rows.scope().star(null).stream().map(Named::value).toList()
            : rows.bindAll(CallBinder.arguments(call));
    return new TableCall(function, arguments, item, rows.surroundings());
  }

  /** The names are those of the produced columns; the plan has the kept ones too. */
  Relation generate(Binder binder, Plan input, List<Column> kept, boolean outer) {
    if (function instanceof SqlFunction sql) {
      return unfold(binder, sql, input, kept, outer);
    }
    if (function.implementation() == GenericUDTFGetSQLSchema.class) {
      return schema(binder).generate(binder, input, kept, outer);
    }
    TableFunction table = (TableFunction) function;
    StructTypeInfo row = CallBinder.checking(item, table.name(), () -> table.rowType(arguments));
    List<Column> produced =
        row.getAllStructFieldTypeInfos().stream().map(binder.columns()::create).toList();
    Projection projection = new Projection(input, binder.columns());
    List<Expr> operands = projection.operands(arguments);
    return new Relation(
        new Plan.Generate(projection.build(), table, operands, outer, kept, produced),
        named(row, produced));
  }

  /** The rows of get_sql_schema, whose class would ask Hive's own compiler. */
  private TableCall schema(Binder binder) {
    ASTNode query =
        arguments.size() == 1 && arguments.getFirst() instanceof Expr.Literal(var _, Text text)
            ? Syntax.parse(text.toString(), binder.context().conf()).tree()
            : null;
    if (query == null
        || query.getType() != HiveParser.TOK_QUERY
        || Syntax.blocks(query).stream().anyMatch(Syntax::writes)) {
      throw Syntax.invalid(item, "get_sql_schema takes one constant string that holds a SELECT");
    }
    Relation result =
        new QueryBinder(binder, surroundings.unfolding("get_sql_schema", surroundings.stored()))
            .query(query);
    List<Expr> rows = new ArrayList<>();
    for (ResultColumn column : result.labelled(binder.context().conf())) {
      rows.add(
          binder
              .calls()
              .builtin(
                  "named_struct",
                  Stream.of("col_name", column.label(), "col_type", column.type().toString())
                      .<Expr>map(Literals::of)
                      .toList()));
    }
    return new TableCall(
        binder.functions().builtin("inline"),
        List.of(binder.calls().builtin("array", rows)),
        item,
        surroundings);
  }

  private Relation unfold(
      Binder binder, SqlFunction sql, Plan input, List<Column> kept, boolean outer) {
    SqlBody body = new SqlBody(binder, surroundings, sql);
    List<Expr> values = CallBinder.checking(item, sql.name(), () -> body.converted(arguments));
    if (input.equals(Plan.Values.ONE_ROW) && !outer && values.stream().allMatch(Exprs::isPure)) {
      Plan rows = body.rows(values);
      return new Relation(rows, named((StructTypeInfo) sql.result(), rows.columns()));
    }
    Projection projection = new Projection(input, binder.columns());
    Expr array = body.array(projection.operands(values));
    return new TableCall(binder.functions().builtin("inline"), List.of(array), item, surroundings)
        .generate(binder, projection.build(), kept, outer);
  }

  private List<Named> named(StructTypeInfo row, List<Column> produced) {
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
    return Relation.named(
        alias == null ? null : Names.identifier(child(alias, 0)), names, produced);
  }
}
