package dev.skep.engine.function;

import static dev.skep.engine.FakeStatement.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.FakeStatement;
import dev.skep.engine.loader.UserCode;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.ScalarFunction;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import samples.Lifecycle;
import samples.Overloads;

class ScalarsTest {
  private FakeStatement statement;

  @BeforeEach
  void define(@TempDir Path folder) {
    statement = new FakeStatement(folder).define("f", Overloads.class).define("g", Lifecycle.class);
  }

  @Test
  void argumentsAreConvertedToEachKindOfParameter() {
    assertThat(
            statement.query(
                "SELECT f(bigint(n), float(n)), f(n = 0, tinyint(n), if(n = 0, NULL, float(n))), f(n + 1.0),"
                    + " f(map('k', n)), f(n, 'b', NULL), f('a', 'b', 'c', n, NULL) FROM "
                    + numbers(2)))
        .containsExactly(
            "0|true 0 null|0.333333333333333333|{\"k\":0}|0bnull[]|abc[0, null]",
            "2|false 1 1.0|0.666666666666666667|{\"k\":1}|1bnull[]|abc[1, null]");
  }

  @Test
  void nullForAPrimitiveParameterSaysWhatToDo() {
    assertThatThrownBy(() -> statement.query("SELECT f(nullif(n, 0), 1D) FROM " + numbers(1)))
        .hasMessageContainingAll("Function f (samples.Overloads)", "declare it as Long");
  }

  @Test
  void aChangedArgumentStaysAsItWasForItsOtherUses() {
    assertThat(
            statement.query(
                "SELECT concat(f(s, 2), s), named_struct('sorted', sort_array(a), 'plain', a) FROM"
                    + " (SELECT string(n) s, array(9, n) a FROM "
                    + numbers(2)
                    + ") t"))
        .containsExactly(
            "000|{\"sorted\":[0,9],\"plain\":[9,0]}", "111|{\"sorted\":[1,9],\"plain\":[9,1]}");
  }

  @Test
  void aChangedConstantIsWholeAgainForTheNextRow() {
    assertThat(statement.query("SELECT f('x', n + 2) FROM " + numbers(2)))
        .containsExactly("xx", "xxx");
  }

  @Test
  void callsAreCounted(@TempDir Path scratch) {
    try (UserCode code = new UserCode(scratch)) {
      Functions functions = new Functions(new Builtins(), statement, code.open(statement));
      var function = (ScalarFunction) functions.find(null, "G").orElseThrow();
      Expr inner = new Expr.Call(function, List.of(), function.resultType(List.of()));

      functions.evaluate(inner);
      // The function never asks for its argument, which therefore is not called.
      functions.evaluate(new Expr.Call(function, List.of(inner), inner.type()));

      assertThat(functions.profile(false).getFirst().calls()).isEqualTo(2);
      statement.close();
    }
  }

  @Test
  void configureSeesTheSessionsSettings() {
    statement.set("sample.word", "bee");

    assertThat(statement.query("SELECT g(), g(n) FROM " + numbers(1))).containsExactly("bee|bee");
  }

  @Test
  void aFailureInCloseFailsTheStatement() {
    statement.set("sample.word", "fail");

    assertThatThrownBy(() -> statement.query("SELECT g(n) FROM " + numbers(1)))
        .hasMessageContainingAll("Function g", "nothing was flushed", "Lifecycle.close")
        .hasMessageNotContaining("dev.skep");
  }

  @Test
  void aDecimalReachesAMethodWithAllItsDigits() {
    String from =
        " FROM (SELECT 100000000000000000000000000000BD + n w, CAST(0.00000000000000000000000025BD * (n + 1) AS decimal(38,30)) s FROM "
            + numbers(1)
            + ") t";
    assertThat(
            statement.query(
                "SELECT double(w), float(w), boolean(w), w > 1D, w = 1e29D, w + 1D, log10(w), sign(w), f(w, w > 0), f(array(w, w), true)"
                    + from))
        .containsExactly(
            "1.0E29|1.0000000150474662E29|1|1|1|1.0E29|29.0|1|100000000000000000000000000000|[100000000000000000000000000000, 100000000000000000000000000000]");
    assertThat(statement.query("SELECT double(s), boolean(s), sign(s), f(s, true)" + from))
        .containsExactly("2.5E-25|1|1|0.00000000000000000000000025");
    assertThat(statement.query("SELECT avg(double(w)), stddev_pop(w), double(avg(w))" + from))
        .containsExactly("1.0E29|0.0|1.0E29");
    assertThatThrownBy(() -> statement.query("SELECT f(w)" + from))
        .hasMessageContainingAll("Function f", "does not fit its type, decimal(38,18)");
  }
}
