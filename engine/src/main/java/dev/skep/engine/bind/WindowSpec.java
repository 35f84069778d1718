package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan.Frame;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** An OVER clause, with what it inherits from named windows and with Hive's defaults. */
record WindowSpec(List<Expr> partitionBy, List<SortKey> orderBy, Frame frame) {
  static WindowSpec bind(ASTNode over, Map<String, ASTNode> definitions, ExpressionBinder rows) {
    List<ASTNode> sources = new ArrayList<>();
    for (ASTNode spec = over; spec != null; spec = inherited(spec, definitions)) {
      if (sources.contains(spec)) {
        throw Syntax.invalid(over, "Cycle in window references");
      }
      sources.add(spec);
    }
    List<ASTNode> partitionings =
        sources.stream()
            .map(spec -> find(spec, HiveParser.TOK_PARTITIONINGSPEC))
            .filter(Objects::nonNull)
            .toList();
    ASTNode partition = first(partitionings, HiveParser.TOK_DISTRIBUTEBY, HiveParser.TOK_CLUSTERBY);
    ASTNode order = first(partitionings, HiveParser.TOK_ORDERBY, HiveParser.TOK_SORTBY);
    ASTNode frame = first(sources, HiveParser.TOK_WINDOWRANGE, HiveParser.TOK_WINDOWVALUES);
    List<SortKey> orderBy = order == null ? List.of() : rows.sortKeys(order);
    return new WindowSpec(
        partition == null ? List.of() : rows.bindAll(children(partition)),
        orderBy,
        frame == null ? new Frame(false, Frame.FIRST, 0) : frame(frame, orderBy));
  }

  private static @Nullable ASTNode inherited(ASTNode spec, Map<String, ASTNode> definitions) {
    ASTNode name = find(spec, HiveParser.Identifier);
    if (name == null) {
      return null;
    }
    ASTNode definition = definitions.get(Names.identifier(name));
    if (definition == null) {
      throw Syntax.invalid(name, "Window Spec refers to an unknown source " + name.getText());
    }
    return definition;
  }

  private static @Nullable ASTNode first(List<ASTNode> parents, int... types) {
    for (ASTNode parent : parents) {
      if (find(parent, types) instanceof ASTNode found) {
        return found;
      }
    }
    return null;
  }

  private static Frame frame(ASTNode node, List<SortKey> orderBy) {
    // Despite its name, TOK_WINDOWRANGE is ROWS.
    boolean rows = node.getType() == HiveParser.TOK_WINDOWRANGE;
    Frame frame =
        new Frame(
            rows, offset(child(node, 0)), node.getChildCount() == 1 ? 0 : offset(child(node, 1)));
    if (frame.start() > frame.end() || frame.start() == Frame.LAST || frame.end() == Frame.FIRST) {
      throw Syntax.invalid(node, "Window range invalid: its start lies after its end");
    }
    if (!rows && frame.hasDistance() && orderBy.size() > 1) {
      throw Syntax.invalid(node, "a RANGE with a distance needs exactly one ORDER BY term");
    }
    return frame;
  }

  private static long offset(ASTNode boundary) {
    if (boundary.getType() == HiveParser.KW_CURRENT) {
      return 0;
    }
    boolean preceding = boundary.getType() == HiveParser.KW_PRECEDING;
    ASTNode amount = child(boundary, 0);
    if (amount.getType() == HiveParser.KW_UNBOUNDED) {
      return preceding ? Frame.FIRST : Frame.LAST;
    }
    return preceding ? -Syntax.count(amount) : Syntax.count(amount);
  }
}
