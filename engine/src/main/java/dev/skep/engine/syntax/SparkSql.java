package dev.skep.engine.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.antlr.runtime.CommonToken;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * The statements of Spark SQL that dbt's adapters send, rewritten for Hive's parser once that has
 * refused them. What HiveQL has no words for becomes a further child of the statement's tree.
 */
public final class SparkSql {
  /** The one column of MERGE's {@code UPDATE SET *} and {@code INSERT *}. */
  public static final String ALL_COLUMNS = "*";

  /** The first words of CREATE TABLE's clauses, in Hive's order. */
  private static final List<String> CLAUSES =
      List.of(
          "COMMENT",
          "PARTITIONED",
          "CLUSTERED",
          "ROW",
          "STORED",
          "USING",
          "LOCATION",
          "TBLPROPERTIES");

  private static final Map<String, String> FORMATS =
      Map.of(
          "HIVE",
          "",
          "TEXT",
          "STORED AS TEXTFILE",
          "JSON",
          "STORED AS JSONFILE",
          "ICEBERG",
          "STORED BY ICEBERG");

  private final Words words;

  /** What stands in the place of a word. */
  private final Map<Integer, String> edits = new TreeMap<>();

  private int marker;

  private SparkSql(Words words) {
    this.words = words;
  }

  /** Parses a whole statement in either dialect. */
  public static Syntax parse(String text, HiveConf conf) {
    try {
      return Syntax.parse(text, conf);
    } catch (SkepException refusal) {
      if (refusal.code() != ErrorCode.SYNTAX) {
        throw refusal;
      }
      var spark = new SparkSql(new Words(text, conf));
      spark.rewrite();
      if (spark.edits.isEmpty()) {
        throw refusal;
      }
      Syntax syntax = Syntax.parse(spark.words.with(spark.edits), conf);
      if (spark.marker != 0) {
        syntax.tree().insertChild(1, new ASTNode(new CommonToken(spark.marker, "")));
      }
      return syntax;
    }
  }

  private void rewrite() {
    if (words.match(0, "CREATE")) {
      create();
    } else if (words.match(0, "MERGE")) {
      stars();
    } else if (words.match(0, "ALTER", "TABLE")) {
      alter(words.afterName(2));
    } else if (words.match(0, "INSERT", "OVERWRITE")
        && !words.word(2).matches("TABLE|LOCAL|DIRECTORY")) {
      edits.put(1, "OVERWRITE TABLE");
    }
  }

  private void create() {
    int at = words.match(1, "OR", "REPLACE") ? 3 : 1;
    if (words.match(at, "TEMPORARY", "VIEW")) {
      edits.put(at, "");
      marker = HiveParser.KW_TEMPORARY;
      return;
    }
    if (words.match(1, "OR", "REPLACE", "TABLE")) {
      edits.putAll(Map.of(1, "", 2, ""));
      marker = HiveParser.TOK_ORREPLACE;
    }
    while (words.word(at).matches("TEMPORARY|EXTERNAL")) {
      at++;
    }
    if (words.match(at++, "TABLE")) {
      at = words.afterName(words.match(at, "IF", "NOT", "EXISTS") ? at + 3 : at);
      clauses(words.match(at, "(") ? words.after(at) : at);
    }
  }

  /** Spark takes them in any order. */
  private void clauses(int start) {
    Map<Integer, String> ordered = new TreeMap<>();
    boolean changed = false;
    int at = start;
    for (int last = 0; !endsClauses(at); ) {
      if (words.match(at, "OPTIONS")) {
        throw Syntax.unsupported("OPTIONS of CREATE TABLE. Use TBLPROPERTIES");
      }
      int rank = CLAUSES.indexOf(words.word(at));
      if (rank < 0) {
        return;
      }
      int first = at;
      do {
        at = words.after(at);
      } while (!endsClauses(at)
          && !CLAUSES.contains(words.word(at))
          && !words.match(at, "OPTIONS"));
      boolean using = words.match(first, "USING") && at == first + 2;
      String format = words.word(first + 1);
      ordered.merge(
          rank,
          using ? FORMATS.getOrDefault(format, "STORED AS " + format) : words.source(first, at - 1),
          (earlier, later) -> earlier + " " + later);
      changed |= using || rank < last;
      last = rank;
    }
    if (changed) {
      for (int index = start; index < at; index++) {
        edits.put(index, index == start ? String.join(" ", ordered.values()) : "");
      }
    }
  }

  private boolean endsClauses(int at) {
    return words.word(at).isEmpty()
        || (words.match(at, "AS") && !words.word(at - 1).matches("STORED|DEFINED"));
  }

  private void stars() {
    for (int at = 0; !words.word(at).isEmpty(); at = words.after(at)) {
      if (words.match(at, "THEN", "UPDATE", "SET", "*")) {
        edits.put(at + 3, " `" + ALL_COLUMNS + "` = NULL ");
      } else if (words.match(at, "THEN", "INSERT", "*")) {
        edits.put(at + 2, " (`" + ALL_COLUMNS + "`) VALUES (NULL) ");
      }
    }
  }

  private void alter(int at) {
    if (words.match(at, "ADD", "COLUMNS") && !words.word(at + 2).matches("\\(?")) {
      edits.put(at + 1, "COLUMNS (");
      edits.put(words.count() - 1, words.source(words.count() - 1, words.count() - 1) + ")");
    } else if (words.match(at, "ALTER", "COLUMN") && words.match(at + 3, "TYPE")) {
      edits.putAll(Map.of(at, "CHANGE", at + 3, words.source(at + 2, at + 2)));
    }
  }
}
