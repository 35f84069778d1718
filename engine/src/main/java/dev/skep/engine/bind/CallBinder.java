package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.childrenFrom;
import static dev.skep.engine.syntax.Syntax.error;

import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Function;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.plan.SqlFunction;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFGrouping;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLeadLag;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** Binds operators, casts and calls by name. */
final class CallBinder {
  private final ExpressionBinder expressions;
  private final Binder binder;

  CallBinder(ExpressionBinder expressions) {
    this.expressions = expressions;
    binder = expressions.binder();
  }

  static boolean isCall(ASTNode node) {
    return node.getType() == HiveParser.TOK_FUNCTION
        || node.getType() == HiveParser.TOK_FUNCTIONDI
        || node.getType() == HiveParser.TOK_FUNCTIONSTAR;
  }

  /** Whether it is a CAST, or a call such as {@code int(x)}. */
  static boolean isCast(ASTNode node) {
    return node.getType() == HiveParser.TOK_FUNCTION
        && node.getChildCount() == 2
        && (isType(child(node, 0))
            || serdeConstants.PrimitiveTypes.contains(Names.identifier(child(node, 0))));
  }

  /** The arguments of a call, without the clauses that follow them. */
  static List<ASTNode> arguments(ASTNode call) {
    List<ASTNode> arguments = childrenFrom(call, 1);
    arguments.removeIf(
        node ->
            node.getType() == HiveParser.TOK_WINDOWSPEC
                || node.getType() == HiveParser.TOK_WITHIN_GROUP);
    return arguments;
  }

  /** Says where a function refused its arguments, and in Hive's leading words. */
  static <T> T checking(ASTNode at, String name, Supplier<T> call) {
    try {
      return call.get();
    } catch (SkepException e) {
      String phrase =
          switch (e.code()) {
            case WRONG_ARGUMENTS -> "Wrong arguments";
            case ARGUMENT_COUNT -> "Arguments length mismatch";
            case ARGUMENT_TYPE -> "Argument type mismatch";
            default -> throw e;
          };
      throw error(e.code(), at, phrase + " '" + name + "': " + e.detail());
    }
  }

  Expr bind(ASTNode node) {
    if (!isCall(node)) {
      return operator(node);
    }
    ASTNode head = child(node, 0);
    if (isType(head)) {
      return cast(head, expressions.bindAll(arguments(node)));
    }
    String name = Names.identifier(head);
    if (name.equals("when") && isSimpleCase(node)) {
      return simpleCase(node);
    }
    if (Syntax.has(node, HiveParser.TOK_WINDOWSPEC)) {
      Function function = windowFunction(name, head);
      if (!(expressions.windows() instanceof Windows windows)) {
        throw Syntax.invalid(head, "a call with OVER cannot stand here: " + name);
      }
      return windows.bind(function, node);
    }
    if (macro(name, head) != null) {
      return scalarCall(head, expressions.bindAll(arguments(node)));
    }
    return switch (resolve(head)) {
      case ScalarFunction scalar -> scalar(scalar, node);
      case AggregateFunction aggregate -> aggregate(aggregate, node);
      case SqlFunction function
          when !function.isTable() && node.getType() != HiveParser.TOK_FUNCTIONDI ->
          scalarCall(head, scalarArguments(node));
      case SqlFunction function when !function.isTable() ->
          throw Syntax.invalid(head, "DISTINCT needs an aggregate function, not " + name);
      case TableFunction _, SqlFunction _ ->
          throw new SkepException(
              ErrorCode.MISPLACED_UDTF,
              "UDTF's are not supported outside the SELECT clause, nor nested in expressions: "
                  + name);
    };
  }

  /** A call of a macro or scalar function, on arguments that are bound already. */
  Expr scalarCall(ASTNode head, List<Expr> arguments) {
    String name = Names.identifier(head);
    if (macro(name, head) instanceof String macro) {
      Macro parsed = new Macro(Syntax.parse(macro, binder.context().conf()).tree());
      return checking(
          head, name, () -> parsed.expand(binder, expressions.surroundings(), arguments));
    }
    return switch (resolve(head)) {
      case ScalarFunction scalar ->
          checking(head, name, () -> binder.operators().apply(scalar, arguments));
      case SqlFunction function when !function.isTable() -> {
        SqlBody body = new SqlBody(binder, expressions.surroundings(), function);
        yield body.value(checking(head, name, () -> body.converted(arguments)));
      }
      default -> throw Syntax.unsupported(name + " here, since it is no scalar function");
    };
  }

  /** Only an aggregate hides a built-in before OVER: old scripts have a UDF named row_number. */
  private Function windowFunction(String name, ASTNode head) {
    Functions functions = binder.functions();
    if (!expressions.surroundings().stored()
        && binder.context().session().functions().containsKey(name)
        && !(functions.find(null, name).orElseThrow() instanceof AggregateFunction)
        && functions.find(Database.BUILTINS, name).orElse(null) instanceof Function builtin) {
      return builtin;
    }
    refuseTemporaryInView(name, head);
    return resolve(head);
  }

  /** The table function that a select item or lateral view calls, if it calls one. */
  @Nullable Function tableFunction(ASTNode node) {
    if (!isCall(node) || isType(child(node, 0)) || Syntax.has(node, HiveParser.TOK_WINDOWSPEC)) {
      return null;
    }
    ASTNode head = child(node, 0);
    Function function = macro(Names.identifier(head), head) == null ? resolve(head) : null;
    return function instanceof TableFunction
            || (function instanceof SqlFunction sql && sql.isTable())
        ? function
        : null;
  }

  /** In a subquery's condition, a call on the outer query's columns aggregates that query. */
  private Expr aggregate(AggregateFunction function, ASTNode call) {
    ExpressionBinder outer = expressions.surroundings().outer();
    if (expressions.grouping() == null
        && outer != null
        && outer.grouping() instanceof Grouping its) {
      Set<Column> columns = new HashSet<>();
      expressions.bindAll(arguments(call)).forEach(each -> columns.addAll(Exprs.columns(each)));
      if (!columns.isEmpty() && its.reads(columns)) {
        return its.bind(function, call);
      }
    }
    return grouping(child(call, 0)).bind(function, call);
  }

  private Expr scalar(ScalarFunction function, ASTNode node) {
    ASTNode head = child(node, 0);
    if (node.getType() == HiveParser.TOK_FUNCTIONDI) {
      throw Syntax.invalid(head, "DISTINCT needs an aggregate function, not " + function.name());
    }
    if (GenericUDFLeadLag.class.isAssignableFrom(function.implementation())) {
      Windows windows = expressions.windows();
      if (windows == null) {
        throw Syntax.invalid(head, function.name() + " needs an OVER clause");
      }
      return windows.bindInEnclosingWindow(function, node);
    }
    List<Expr> arguments = scalarArguments(node);
    if (function.implementation() == GenericUDFGrouping.class) {
      return grouping(head).leftOut(function, arguments, head);
    }
    return checking(
        head,
        function.name(),
        () ->
            binder
                .operators()
                .apply(
                    function,
                    function.isUserCode() ? arguments : startingWithText(head, arguments)));
  }

  private List<Expr> scalarArguments(ASTNode call) {
    if (call.getType() == HiveParser.TOK_FUNCTIONSTAR) {
      return dataColumns(expressions.scope().star(null));
    }
    List<Expr> values = new ArrayList<>();
    for (ASTNode node : arguments(call)) {
      values.addAll(
          node.getType() == HiveParser.TOK_ALLCOLREF
              ? dataColumns(expressions.star(node))
              : expressions.bindAll(List.of(node)));
    }
    return values;
  }

  private static List<Expr> dataColumns(List<Named> star) {
    return star.stream()
        .filter(each -> each.reach() != Named.Reach.PARTITION)
        .map(Named::value)
        .toList();
  }

  /** Hive casts the first argument of these two names, if they are written in lower case. */
  private List<Expr> startingWithText(ASTNode head, List<Expr> given) {
    if (!Set.of("concat", "substring").contains(head.getText())
        || given.isEmpty()
        || Types.isText(given.getFirst().type())) {
      return given;
    }
    List<Expr> arguments = new ArrayList<>(given);
    arguments.set(0, binder.calls().cast(given.getFirst(), TypeInfoFactory.stringTypeInfo));
    return arguments;
  }

  private Grouping grouping(ASTNode head) {
    Grouping grouping = expressions.grouping();
    if (grouping == null) {
      throw Syntax.invalid(head, "Not yet supported place for UDAF '" + head.getText() + "'");
    }
    return grouping;
  }

  private Expr operator(ASTNode node) {
    List<ASTNode> operands = children(node);
    String name =
        switch (node.getType()) {
          case HiveParser.LSQUARE -> "index";
          case HiveParser.MINUS -> operands.size() == 1 ? "negative" : "-";
          case HiveParser.PLUS -> operands.size() == 1 ? "positive" : "+";
          default -> Names.identifier(node);
        };
    boolean chains = node.getType() == HiveParser.KW_AND || node.getType() == HiveParser.KW_OR;
    List<Expr> arguments = expressions.bindAll(chains ? chain(node) : operands);
    if (Comparisons.isComparison(binder.calls().function(name)) && isInJoinCondition(node)) {
      return checking(
          node,
          name,
          () ->
              binder
                  .operators()
                  .comparisons()
                  .compareAsGiven(
                      binder.calls().function(name), arguments.getFirst(), arguments.getLast()));
    }
    return checking(node, name, () -> binder.operators().apply(name, arguments));
  }

  private static boolean isInJoinCondition(ASTNode node) {
    for (Tree above = node.getParent();
        above != null && above.getType() != HiveParser.TOK_QUERY;
        above = above.getParent()) {
      if (String.valueOf(above.getText()).endsWith("JOIN")) {
        return true;
      }
    }
    return false;
  }

  /** Tools write thousands of ORs, which the parser nests as deep. */
  private static List<ASTNode> chain(ASTNode root) {
    List<ASTNode> operands = new ArrayList<>();
    Deque<ASTNode> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      ASTNode node = pending.pop();
      if (node.getType() == root.getType()) {
        children(node).reversed().forEach(pending::push);
      } else {
        // Or each operand would climb the whole chain to find its clause.
        node.setParent(root);
        operands.add(node);
      }
    }
    return operands;
  }

  private static boolean isType(ASTNode head) {
    return head.getText().startsWith("TOK_");
  }

  private Expr cast(ASTNode typeTree, List<Expr> operands) {
    TypeInfo target = binder.inSessionZone(TypeTrees.type(typeTree));
    return checking(typeTree, "cast", () -> binder.calls().cast(operands.getFirst(), target));
  }

  /**
   * The parser turns CASE x WHEN a into WHEN x = a, with an equals sign that is not in the text.
   */
  private static boolean isSimpleCase(ASTNode node) {
    ASTNode first = child(node, 1);
    return first.getType() == HiveParser.EQUAL && first.getToken().getTokenIndex() < 0;
  }

  private Expr simpleCase(ASTNode node) {
    List<ASTNode> parts = arguments(node);
    Operators operators = binder.operators();

    return binder
        .calls()
        .let(
            expressions.bind(child(parts.getFirst(), 0)),
            operand -> {
              List<Expr> arguments = new ArrayList<>();
              for (int i = 0; i < parts.size(); i++) {
                ASTNode part = parts.get(i);
                if (i % 2 == 0 && i + 1 < parts.size()) {
                  Expr other = expressions.bind(child(part, 1));
                  arguments.add(
                      checking(part, "case", () -> operators.comparisons().equal(operand, other)));
                } else {
                  arguments.add(expressions.bind(part));
                }
              }
              return checking(node, "case", () -> operators.apply("when", arguments));
            });
  }

  private @Nullable String macro(String name, ASTNode head) {
    refuseTemporaryInView(name, head);
    return expressions.surroundings().stored()
        ? null
        : binder.context().session().macros().get(name);
  }

  private void refuseTemporaryInView(String name, ASTNode head) {
    SessionView session = binder.context().session();
    if (expressions.surroundings().newView() != null
        && (session.macros().containsKey(name) || session.functions().containsKey(name))) {
      throw Syntax.invalid(
          head, "a view cannot use the temporary function " + name + ": CREATE FUNCTION first");
    }
  }

  private void refuseCycle(String function) {
    List<String> path = expressions.surroundings().functions();
    if (path.contains(function)) {
      throw Syntax.invalid(
          "Recursive function detected: %s -> %s".formatted(String.join(" -> ", path), function));
    }
  }

  private Function resolve(ASTNode head) {
    String name = Names.identifier(head);
    int dot = name.indexOf('.');
    String home = expressions.surroundings().database();
    // The bare names in a stored view are those of built-ins, and so are those of the syntax.
    boolean builtin =
        (expressions.surroundings().stored() && home == null)
            || head.getToken().getTokenIndex() < 0;
    String database = dot >= 0 ? name.substring(0, dot) : builtin ? Database.BUILTINS : null;
    Optional<Function> found =
        database == null && home != null
            ? binder.functions().findFrom(home, name)
            : binder.functions().find(database, name.substring(dot + 1));
    if (database == null || !Database.isBuiltins(database)) {
      refuseCycle(
          found.map(Function::name).orElse(dot < 0 && home != null ? home + "." + name : name));
    }
    Function function =
        found.orElseThrow(
            () -> new SkepException(ErrorCode.INVALID_FUNCTION, "Invalid function " + name));
    ViewText view = expressions.surroundings().newView();
    QualifiedName permanent = new QualifiedName(binder.context().session().database(), name);
    if (view != null && function.name().equals(permanent.toString())) {
      view.qualify(head, permanent);
    }
    return function;
  }
}
