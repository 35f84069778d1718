package dev.skep.engine.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** The names and strings in Hive's syntax tree. */
public final class Names {
  private static final Pattern VALID = Pattern.compile("[^.`\\p{Cntrl}]{1,256}");

  private Names() {}

  /** An identifier, without quotes and in lower case. */
  public static String identifier(ASTNode node) {
    return BaseSemanticAnalyzer.unescapeIdentifier(node.getText()).toLowerCase(Locale.ROOT);
  }

  /** The value of a string literal, or of a sequence of them. */
  public static String string(ASTNode node) {
    if (node.getType() != HiveParser.TOK_STRINGLITERALSEQUENCE) {
      return BaseSemanticAnalyzer.unescapeSQLString(node.getText());
    }
    return String.join("", Syntax.children(node).stream().map(Names::string).toList());
  }

  /** The name in a TOK_TABNAME; without a database, it is in the session's. */
  public static QualifiedName table(ASTNode node, SessionView session) {
    return table(node, session.database());
  }

  public static QualifiedName table(ASTNode node, String database) {
    if (node.getChildCount() > 2) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "a metadata table, branch or tag (a name of three parts) outside FROM");
    }
    String first = identifier(Syntax.child(node, 0));
    if (node.getChildCount() == 2) {
      return new QualifiedName(first, identifier(Syntax.child(node, 1)));
    }
    // Tools quote the whole of `database.table`.
    int dot = first.indexOf('.');
    return dot < 0
        ? new QualifiedName(database, first)
        : new QualifiedName(first.substring(0, dot), first.substring(dot + 1));
  }

  /** The user that SET OWNER names. */
  public static String user(ASTNode principal) {
    if (principal.getType() != HiveParser.TOK_USER) {
      throw Syntax.unsupported("an owner that is a role or a group");
    }
    return BaseSemanticAnalyzer.unescapeIdentifier(principal.getChild(0).getText());
  }

  /** Refuses a name that a new database, table or view cannot have. */
  public static void checkNew(String name) {
    if (!VALID.matcher(name).matches()) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          "["
              + name
              + "] is not a valid name: use 1 to 256 characters, and no dot, backtick or control character");
    }
  }

  public static List<String> identifiers(ASTNode list) {
    return Syntax.children(list).stream().map(Names::identifier).toList();
  }

  /** The pairs of TBLPROPERTIES and its kin. A key that stands alone has an empty value. */
  public static Map<String, String> properties(ASTNode node) {
    Map<String, String> properties = new TreeMap<>();
    for (ASTNode pair : Syntax.children(Syntax.child(node, 0))) {
      ASTNode value = Syntax.child(pair, 1);
      properties.put(
          string(Syntax.child(pair, 0)),
          value.getType() == HiveParser.TOK_NULL ? "" : string(value));
    }
    return properties;
  }
}
