package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.SqlFunction;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Puts the body of a function in SQL in the place of a call. */
record SqlBody(Binder binder, Surroundings caller, SqlFunction function) {
  /** Binds it for arguments of which only the types are known. */
  void check() {
    List<Expr> arguments =
        function.parameters().getAllStructFieldTypeInfos().stream()
            .<Expr>map(type -> new Expr.Ref(binder.columns().create(type)))
            .toList();
    var _ = function.isTable() ? rows(arguments) : value(arguments);
  }

  /**
   * @param arguments in the parameters' types
   */
  Expr value(List<Expr> arguments) {
    return binder.calls().let(arguments, values -> unfold(values, this::expression));
  }

  /**
   * @param arguments columns or literals, since the body may use each of them many times
   */
  Plan rows(List<Expr> arguments) {
    return unfold(arguments, this::query);
  }

  /** The same rows as an array of structs, for arguments that differ from row to row. */
  Expr array(List<Expr> arguments) {
    Plan rows = rows(arguments);
    List<Expr> fields = new ArrayList<>();
    for (String name : ((StructTypeInfo) function.result()).getAllStructFieldNames()) {
      fields.addAll(
          List.of(Literals.of(name), new Expr.Ref(rows.columns().get(fields.size() / 2))));
    }
    Plan structs = binder.compute(rows, List.of(binder.calls().builtin("named_struct", fields)));
    var collect = (AggregateFunction) binder.functions().builtin("collect_list");
    var each = new AggregateFunction.Arguments(Exprs.refs(structs.columns()), false, false, false);
    Column array = binder.columns().create(collect.resultType(each));
    Plan all =
        new Plan.Aggregate(
            structs, List.of(), null, List.of(new Plan.AggregateCall(array, collect, each)));
    return new Expr.Subquery(Expr.Subquery.Kind.SCALAR, List.of(), all, array.type());
  }

  List<Expr> converted(List<Expr> arguments) {
    function.check().accept(arguments);
    List<Expr> converted = new ArrayList<>();
    for (TypeInfo type : function.parameters().getAllStructFieldTypeInfos()) {
      converted.add(binder.cast(arguments.get(converted.size()), type));
    }
    return converted;
  }

  private <T> T unfold(List<Expr> values, Function<ExpressionBinder, T> body) {
    binder.context().checkCancelled();
    String name = function.name();
    int dot = name.indexOf('.');
    List<Named> parameters = new ArrayList<>();
    for (String parameter : function.parameters().getAllStructFieldNames()) {
      parameters.add(
          new Named(
              FunctionDefinition.unversioned(name.substring(dot + 1)),
              parameter,
              values.get(parameters.size())));
    }
    Surroundings inside = caller.inFunction(name, dot < 0 ? null : name.substring(0, dot));
    try {
      return body.apply(ExpressionBinder.over(binder, inside, parameters));
    } catch (SkepException e) {
      throw new SkepException(e.code(), e.detail() + " in the body of function " + name, e);
    }
  }

  private Expr expression(ExpressionBinder parameters) {
    // The daemon has checked that the body's parentheses are in pairs.
    ASTNode query = parse("SELECT (" + function.body() + "\n)");
    return binder.cast(
        parameters.bind(child(child(child(Syntax.blocks(query).getFirst(), 1), 0), 0)),
        function.result());
  }

  private Plan query(ExpressionBinder parameters) {
    ASTNode query = parse(function.body());
    if (query.getType() != HiveParser.TOK_QUERY) {
      throw Syntax.invalid("RETURNS TABLE needs a query after RETURN");
    }
    Plan rows =
        new QueryBinder(binder, parameters.surroundings().within(parameters)).query(query).plan();
    List<TypeInfo> types = ((StructTypeInfo) function.result()).getAllStructFieldTypeInfos();
    if (rows.columns().size() != types.size()) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          "RETURNS TABLE names %d columns, but the query has %d"
              .formatted(types.size(), rows.columns().size()));
    }
    return binder.cast(rows, types);
  }

  private ASTNode parse(String text) {
    return Syntax.parse(text, binder.context().conf()).tree();
  }
}
