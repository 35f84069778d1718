package dev.skep.server.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptTest {
  private static List<String> statements(String text) {
    return Script.of("", text).entries().stream().map(Script.Entry::text).toList();
  }

  @Test
  void splitsAtSemicolonsOutsideQuotesAndComments() {
    assertThat(statements("a ';\\';' \";\" `;`;; -- it's;\n/* ; */ b /* ; */ c; d"))
        .containsExactly("a ';\\';' \";\" `;`", "b /* ; */ c", "d");
  }

  @Test
  void aBodyBetweenDollarsStaysAsItIs() {
    String create = "CREATE FUNCTION f AS $$\n# it's; -- /*\n\n  !x\n$$";
    assertThat(statements(create + "; SELECT '$$'; b")).containsExactly(create, "SELECT '$$'", "b");
    assertThat(Script.of("", "CREATE FUNCTION f AS $$ x;").isComplete()).isFalse();
  }

  @Test
  void pathsAndValuesOpenNothing() {
    assertThat(statements("ADD JAR /lib/*.jar;\nSET a=it's;\nSET b=--x;\nSET c=';';\nSELECT 'x';"))
        .containsExactly(
            "ADD JAR /lib/*.jar", "SET a=it's", "SET b=--x", "SET c=';'", "SELECT 'x'");
  }

  @Test
  void deleteFromIsSqlAndDeleteJarIsNot() {
    assertThat(statements("DELETE FROM t /* ; */ WHERE `a;` = 'b\n;';delete jars /lib/*;SELECT 1"))
        .containsExactly(
            "DELETE FROM t /* ; */ WHERE `a;` = 'b\n;'", "delete jars /lib/*", "SELECT 1");
  }

  @Test
  void aLineThatBeginsWithAHashIsDroppedOutsideQuotes() {
    assertThat(
            statements(
                "#!/it's;\nSELECT 'a\n#b',\n  # c;\n1;\nSET x=#1\n#;\n;ADD ARCHIVE a#b;\n# /*"))
        .containsExactly("SELECT 'a\n#b',\n  \n1", "SET x=#1", "ADD ARCHIVE a#b");
  }

  @Test
  void aCommandEndsWithItsLine() {
    assertThat(statements("!format csv\nSELECT 1 != 2;"))
        .containsExactly("!format csv", "SELECT 1 != 2");
    assertThat(statements("!format csv\rSELECT 1;\r")).containsExactly("!format csv", "SELECT 1");
  }

  @Test
  void countsLinesAcrossAByteOrderMarkAndCrLf() {
    assertThat(Script.of("", "\uFEFFa;\r\n\r\n-- c\r\nb\r\n;c").entries())
        .containsExactly(
            new Script.Entry("a", 1, true),
            new Script.Entry("b", 4, true),
            new Script.Entry("c", 5, false));
  }

  @Test
  void anOpenQuoteOrCommentIsIncomplete() {
    assertThat(List.of("a", "a ';", "a; /* b;", "a -- ;"))
        .noneMatch(text -> Script.of("", text).isComplete());
    assertThat(List.of("", "a; -- b", "a; /* b */", "!quit"))
        .allMatch(text -> Script.of("", text).isComplete());
  }

  @Test
  void refusesTextInAnotherEncoding() {
    byte[] latin = "SELECT 'é'".getBytes(ISO_8859_1);
    assertThatThrownBy(() -> Script.read("x.sql", new ByteArrayInputStream(latin)))
        .hasMessageContaining("x.sql is not UTF-8");
  }
}
