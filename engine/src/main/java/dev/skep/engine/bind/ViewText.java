package dev.skep.engine.bind;

import dev.skep.engine.syntax.Syntax;
import dev.skep.model.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** A view's query as it is stored: as written, but with full names and with each star spelt out. */
final class ViewText {
  private record Edit(int lastToken, String text) {}

  private final Map<Integer, Edit> edits = new TreeMap<>();

  void qualify(ASTNode node, QualifiedName name) {
    replace(node, quote(name.database()) + "." + quote(name.name()));
  }

  void expand(ASTNode star, List<Named> names) {
    replace(star, names.stream().map(ViewText::reference).collect(Collectors.joining(", ")));
  }

  private void replace(ASTNode node, String text) {
    if (node.getTokenStartIndex() >= 0) {
      edits.put(node.getTokenStartIndex(), new Edit(node.getTokenStopIndex(), text));
    }
  }

  String write(ASTNode query, Syntax statement) {
    StringBuilder text = new StringBuilder();
    int token = query.getTokenStartIndex();
    while (token <= query.getTokenStopIndex()) {
      Edit edit = edits.get(token);
      text.append(edit == null ? statement.source(token) : edit.text());
      token = (edit == null ? token : edit.lastToken()) + 1;
    }
    return text.toString();
  }

  private static String reference(Named named) {
    String qualifier = named.qualifier();
    return qualifier == null || named.reach() == Named.Reach.BARE
        ? quote(named.name())
        : quote(qualifier) + "." + quote(named.name());
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
