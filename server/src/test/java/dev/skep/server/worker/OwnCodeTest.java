package dev.skep.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.wire.Message.Work;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnCodeTest {
  @Test
  void findsAScriptHoweverItIsSpaced() {
    assertThat(
            List.of(
                "SELECT TRANSFORM(a)using'cat' FROM t",
                "FROM t MAP a USING -- (\n 'cat'",
                "FROM t MAP 1.5USING 'cat'",
                "FROM t MAP 1.5BDUSING 'cat'"))
        .allMatch(sql -> isIn(sql, Map.of()));
    assertThat(isIn("SELECT housing FROM a JOIN b USING (id)", Map.of())).isFalse();
  }

  @Test
  void findsReflectUnderAnotherName() {
    assertThat(isIn("SELECT f('a', 'b')", alias("GenericUDFReflect"))).isTrue();
    assertThat(isIn("SELECT f('a', 'b')", alias("GenericUDFConcat"))).isFalse();
  }

  private static Map<String, FunctionDefinition> alias(String hiveClass) {
    String name = "org.apache.hadoop.hive.ql.udf.generic." + hiveClass;
    return Map.of("f", new FunctionDefinition("f", 0, name, List.of()));
  }

  private static boolean isIn(String sql, Map<String, FunctionDefinition> functions) {
    return OwnCode.isIn(
        new Work.Execute(sql),
        new SessionView("id", "ann", true, "default", Map.of(), List.of(), functions, Map.of()));
  }
}
