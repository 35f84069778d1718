package dev.skep.server.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class StatementTextTest {
  @Test
  void refusesACommentThatIsNeverClosed() {
    assertThatThrownBy(() -> StatementText.checkComments("SHOW /* a */\nTABLES /* b; SELECT 1"))
        .hasMessageContaining("line 2:7 this comment is never closed");
  }

  @Test
  void aPathOrAQuoteOpensNoComment() {
    assertThat(
            List.of(
                "SELECT '/*', `/*` -- /*", "-- a\nADD JAR /lib/*", "dfs -ls /a/*", "f $$ /* $$"))
        .allSatisfy(StatementText::checkComments);
    assertThat(Script.of("", "dfs -ls /a/*; SELECT 1").entries()).hasSize(2);
  }
}
