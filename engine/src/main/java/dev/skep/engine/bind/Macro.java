package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;

import com.google.common.collect.Streams;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A temporary macro, which is unfolded where it is called. */
final class Macro {
  private record Parameter(String name, TypeInfo type) {}

  private final String name;
  private final List<Parameter> parameters = new ArrayList<>();
  private final ASTNode body;

  /** Reads a TOK_CREATEMACRO. */
  Macro(ASTNode statement) {
    name = Names.identifier(child(statement, 0));
    body = Syntax.children(statement).getLast();
    ASTNode list = Syntax.find(statement, HiveParser.TOK_TABCOLLIST);
    if (list != null) {
      for (ASTNode parameter : Syntax.children(list)) {
        parameters.add(
            new Parameter(
                Names.identifier(child(parameter, 0)), TypeTrees.type(child(parameter, 1))));
      }
    }
  }

  /** Fails unless the body binds and the parameters have distinct names. Gives the name. */
  String check(Binder binder) {
    if (name.contains(".")) {
      throw Syntax.invalid(body, "Temporary macro cannot be created with a qualified name.");
    }
    if (parameters.stream().map(Parameter::name).distinct().count() < parameters.size()) {
      throw Syntax.invalid(body, "At least one parameter name was used more than once");
    }
    List<Expr> columns =
        parameters.stream()
            .<Expr>map(each -> new Expr.Ref(binder.columns().create(each.type())))
            .toList();
    expand(binder, Surroundings.NONE, columns);
    return name;
  }

  Expr expand(Binder binder, Surroundings caller, List<Expr> arguments) {
    if (arguments.size() != parameters.size()) {
      throw new SkepException(
          ErrorCode.ARGUMENT_COUNT,
          "The macro " + name + " accepts exactly " + parameters.size() + " arguments.");
    }
    Surroundings inside = caller.unfolding("The macro " + name, false);
    List<Expr> converted =
        Streams.zip(arguments.stream(), parameters.stream().map(Parameter::type), binder::cast)
            .toList();
    return binder
        .calls()
        .let(
            converted,
            values -> {
              List<Named> names =
                  Streams.zip(
                          parameters.stream(),
                          values.stream(),
                          (parameter, value) -> new Named(null, parameter.name(), value))
                      .toList();
              return ExpressionBinder.over(binder, inside, names).bind(body);
            });
  }
}
