package dev.skep.server.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TokensTest {
  @Test
  void readsWordsNamesAndStringsBetweenComments() {
    Tokens tokens = new Tokens("-- a\n/* b */ drop `My``Db` . F as 'it\\'s\\t\\u00e9\\101\\%' 12");
    assertThat(tokens.accept("DROP", "TABLE")).isFalse();
    assertThat(tokens.accept("DRO")).isFalse();
    tokens.expect("DROP");
    assertThat(tokens.name()).isEqualTo(new Name("my`db", "f"));
    tokens.expect("AS");
    assertThat(tokens.string()).isEqualTo("it's\téA\\%");
    assertThat(tokens.integer()).isEqualTo(12);
    assertThat(tokens.atEnd()).isTrue();
  }

  @Test
  void anErrorSaysWhereAndWhatWasExpected() {
    Tokens tokens = new Tokens("USE\n  'x' y");
    tokens.expect("USE");
    assertThatThrownBy(tokens::identifier)
        .hasMessageEndingWith(
            "line 2:2 cannot recognize input near ''x'' 'y' '<EOF>'; expected a name");
    assertThatThrownBy(new Tokens("'open\\'")::string).hasMessageEndingWith("a closing quote");
  }

  @Test
  void theRestIsRawTextWithoutComments() {
    assertThat(new Tokens(" /a--b/*.jar 'x -- y' -- why\n-- and more").rest())
        .isEqualTo("/a--b/*.jar 'x -- y'");
  }

  @Test
  void trimsOnlyClosingSemicolons() {
    assertThat(StatementText.trim("\uFEFFSELECT ';' ;; -- done;\n")).isEqualTo("SELECT ';' ");
    assertThat(StatementText.trim("SELECT 1; SELECT 2")).isEqualTo("SELECT 1; SELECT 2");
    assertThat(StatementText.trim("ADD JAR /lib/*.jar;")).isEqualTo("ADD JAR /lib/*.jar");
  }
}
