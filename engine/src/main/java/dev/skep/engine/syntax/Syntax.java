package dev.skep.engine.syntax;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Ints;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenRewriteStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseDriver;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseResult;
import org.jspecify.annotations.Nullable;

/** A statement as Hive's parser reads it, and the ways to walk its tree. */
public record Syntax(String text, ASTNode tree, TokenRewriteStream tokens) {
  /**
   * The type of the tree of COMPARE FUNCTIONS, which is that of {@code SELECT a(), b() FROM (query)
   * q}.
   */
  public static final int COMPARE_FUNCTIONS = 100_000;

  public static Syntax parse(String text, HiveConf conf) {
    try {
      Syntax syntax = parseHiveQl(text, conf);
      // Hive takes the arguments in FROM f('a') for the keys of table properties.
      return hasPropertiesInFrom(syntax.tree)
          ? parseHiveQl(new Extensions(text, conf).withoutCallsInFrom(), conf)
          : syntax;
    } catch (SkepException refusal) {
      if (refusal.code() != ErrorCode.SYNTAX) {
        throw refusal;
      }
      Extensions extensions = new Extensions(text, conf);
      if (extensions.comparesFunctions()) {
        Syntax query = parse(extensions.comparison(), conf);
        query.tree.token = new CommonToken(COMPARE_FUNCTIONS, "COMPARE FUNCTIONS");
        return query;
      }
      String rewritten = extensions.withoutCallsInFrom();
      if (rewritten.equals(text)) {
        throw refusal;
      }
      return parseHiveQl(rewritten, conf);
    }
  }

  private static boolean hasPropertiesInFrom(ASTNode root) {
    return Iterables.any(
        Traverser.forTree(Syntax::children).breadthFirst(root),
        node ->
            node.getType() == HiveParser.TOK_TABREF && has(node, HiveParser.TOK_TABLEPROPERTIES));
  }

  private static Syntax parseHiveQl(String text, HiveConf conf) {
    Nesting.checkText(text, conf);
    try {
      AntiJoins antiJoins = AntiJoins.in(text, conf);
      ParseResult result = new ParseDriver().parse(antiJoins.asSemiJoins(), conf);
      ASTNode root = result.getTree().isNil() ? child(result.getTree(), 0) : result.getTree();
      Nesting.checkTree(root);
      antiJoins.restore(root, result.getTokenRewriteStream());
      Syntax syntax = new Syntax(text, root, result.getTokenRewriteStream());
      if (root.getType() == HiveParser.TOK_CREATETABLE
          || root.getType() == HiveParser.TOK_ALTERTABLE) {
        syntax.noteConstraints(root);
      }
      return syntax;
    } catch (ParseException e) {
      String unseen = text.contains("\u00A0") ? " (the text holds a no-break space, U+00A0)" : "";
      throw new SkepException(ErrorCode.SYNTAX, e.getMessage() + unseen, e);
    } catch (SkepException e) {
      throw e;
    } catch (RuntimeException e) {
      // Some of the grammar's own checks throw past the parser's error handling.
      throw new SkepException(ErrorCode.SYNTAX, e.toString(), e);
    }
  }

  /** The catalog keeps a DEFAULT or CHECK as it was written, so that becomes its node's text. */
  private void noteConstraints(ASTNode node) {
    boolean stored =
        node.getType() == HiveParser.TOK_CHECK_CONSTRAINT
            || node.getType() == HiveParser.TOK_DEFAULT_VALUE;
    if (stored && node.getChildCount() > 0) {
      ASTNode value =
          child(node, child(node, 0).getType() == HiveParser.TOK_CONSTRAINT_NAME ? 1 : 0);
      node.token =
          new CommonToken(
              node.getType(),
              IntStream.rangeClosed(value.getTokenStartIndex(), value.getTokenStopIndex())
                  .mapToObj(this::source)
                  .collect(Collectors.joining()));
    } else if (node.getType() != HiveParser.TOK_QUERY) {
      children(node).forEach(this::noteConstraints);
    }
  }

  /** A token as it was written. Its own text has lost its quotes. */
  public String source(int index) {
    CommonToken token = (CommonToken) tokens.get(index);
    return text.substring(token.getStartIndex(), token.getStopIndex() + 1);
  }

  /** The values of its string literals. */
  public Stream<String> strings() {
    return IntStream.range(0, tokens.size())
        .mapToObj(tokens::get)
        .filter(token -> token.getType() == HiveParser.StringLiteral)
        .map(token -> Names.string(new ASTNode(token)));
  }

  /** The words that say which kind of statement this is. */
  public String leadingKeywords() {
    return IntStream.range(0, tokens.size())
        .mapToObj(tokens::get)
        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
        .takeWhile(
            token ->
                token.getType() > 0 && HiveParser.tokenNames[token.getType()].startsWith("KW_"))
        .limit(3)
        .map(token -> token.getText().toUpperCase(Locale.ROOT))
        .collect(Collectors.joining(" "));
  }

  public static ASTNode child(ASTNode node, int index) {
    return (ASTNode) node.getChild(index);
  }

  public static List<ASTNode> children(ASTNode node) {
    return childrenFrom(node, 0);
  }

  public static List<ASTNode> childrenFrom(ASTNode node, int first) {
    List<ASTNode> children = new ArrayList<>();
    for (int i = first; i < node.getChildCount(); i++) {
      children.add(child(node, i));
    }
    return children;
  }

  /** The first child of one of these token types. */
  public static @Nullable ASTNode find(ASTNode node, int... types) {
    for (int type : types) {
      if (node.getFirstChildWithType(type) instanceof ASTNode found) {
        return found;
      }
    }
    return null;
  }

  public static Optional<ASTNode> optional(ASTNode node, int type) {
    return Optional.ofNullable(find(node, type));
  }

  public static boolean has(ASTNode node, int type) {
    return find(node, type) != null;
  }

  /** An expression's text, apart from blanks, brackets and the letter case of its words. */
  public static String spelling(ASTNode node) {
    String text = node.getText();
    return children(node).stream()
        .map(Syntax::spelling)
        .collect(
            Collectors.joining(
                " ",
                (node.getType() == HiveParser.StringLiteral ? text : text.toLowerCase(Locale.ROOT))
                    + "(",
                ")"));
  }

  /** A clause in words, after its token. */
  public static String words(ASTNode clause) {
    return clause
        .getText()
        .replaceFirst("^TOK_", "")
        .replaceFirst("^ALTER", "ALTER ")
        .replace('_', ' ');
  }

  /** The blocks of a TOK_QUERY. Only a multi-insert has several. */
  public static List<ASTNode> blocks(ASTNode query) {
    return children(query).stream()
        .filter(node -> node.getType() == HiveParser.TOK_INSERT)
        .toList();
  }

  /** Whether a block goes to a table or directory, and not to the client. */
  public static boolean writes(ASTNode block) {
    return find(child(child(block, 0), 0), HiveParser.TOK_TMP_FILE) == null;
  }

  /** A number of rows or buckets. */
  public static int count(ASTNode number) {
    Integer count = Ints.tryParse(number.getText());
    if (count == null) {
      throw invalid(number, "expected a whole number below 2^31, not " + number.getText());
    }
    return count;
  }

  /** A failure that says where in the statement it is. */
  public static SkepException error(ErrorCode code, ASTNode at, String detail) {
    ASTNode first = at;
    while (first.getToken().getLine() == 0 && first.getChildCount() > 0) {
      first = child(first, 0);
    }
    int line = first.getToken().getLine();
    String place = line == 0 ? "" : "Line " + line + ":" + first.getCharPositionInLine() + " ";
    return new SkepException(code, place + detail);
  }

  public static SkepException invalid(ASTNode at, String detail) {
    return error(ErrorCode.SEMANTIC, at, detail);
  }

  public static SkepException invalid(String detail) {
    return new SkepException(ErrorCode.SEMANTIC, detail);
  }

  public static SkepException unsupported(ASTNode clause) {
    return unsupported(words(clause));
  }

  public static SkepException unsupported(String what) {
    return new SkepException(ErrorCode.UNSUPPORTED, what);
  }
}
