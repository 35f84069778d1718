package dev.skep.engine.ddl;

import dev.skep.protocol.ErrorCode;
import dev.skep.protocol.SkepException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Walks the trees of DDL statements. */
public final class Trees {
  private Trees() {}

  static ASTNode child(ASTNode node, int index) {
    return (ASTNode) node.getChild(index);
  }

  static List<ASTNode> children(ASTNode node) {
    return node.getChildCount() == 0
        ? List.of()
        : node.getChildren().stream().map(ASTNode.class::cast).toList();
  }

  static List<ASTNode> childrenFrom(ASTNode node, int first) {
    return children(node).subList(first, node.getChildCount());
  }

  static Optional<ASTNode> find(ASTNode node, int type) {
    return Optional.ofNullable((ASTNode) node.getFirstChildWithType(type));
  }

  static boolean has(ASTNode node, int type) {
    return node.getFirstChildWithType(type) != null;
  }

  static List<String> identifiers(ASTNode list) {
    return children(list).stream().map(Names::identifier).toList();
  }

  /** The pairs of TBLPROPERTIES and its kin. A key that stands alone has an empty value. */
  public static Map<String, String> properties(ASTNode node) {
    Map<String, String> properties = new TreeMap<>();
    for (ASTNode pair : children(child(node, 0))) {
      ASTNode value = child(pair, 1);
      properties.put(
          Names.string(child(pair, 0)),
          value.getType() == HiveParser.TOK_NULL ? "" : Names.string(value));
    }
    return properties;
  }

  /** A clause in words, after its token. */
  static String words(ASTNode clause) {
    return clause
        .getText()
        .replaceFirst("^TOK_", "")
        .replaceFirst("^ALTER", "ALTER ")
        .replace('_', ' ');
  }

  static SkepException unsupported(ASTNode clause) {
    return unsupported(words(clause));
  }

  static SkepException unsupported(String what) {
    return new SkepException(ErrorCode.UNSUPPORTED, what);
  }

  static SkepException invalid(String why) {
    return new SkepException(ErrorCode.SEMANTIC, why);
  }
}
