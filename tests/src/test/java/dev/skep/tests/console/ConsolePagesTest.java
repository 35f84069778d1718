package dev.skep.tests.console;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/**
 * What the console says when things go wrong, and its pages for data and for changing functions.
 */
@Tag("long")
class ConsolePagesTest {
  @TempDir static Path folder;
  private static Browser browser;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(folder);
    browser.signIn("admin", Watched.server().adminPassword());
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void nothingWentWrongInThePage() {
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void aCancelledScriptSaysWhatRan() throws Exception {
    browser.runSql("SELECT n FROM numbers;\nSELECT dawdle(11 + n) FROM numbers;\nSET never=1");
    browser.awaitText("[role=status]", "2 of 3: running");
    browser.click("Cancel");
    browser.awaitText("[role=status]", "1 statement did not run");
    assertThat(browser.texts("[aria-label=Statements] .badge"))
        .containsExactly("finished", "cancelled", "did not run");
    browser.screenshot("script");
  }

  @Test
  void errorsNameTheEditorsLine() {
    browser.runSql("SET a=1;\n\nSET b=2; SELECT 1 /* open;\nSELECT 2;");
    browser.awaitText(".problem", "line 3:18 this comment is never closed");
    browser.runSql("SET a=1;\nSELECT n,\nnothing FROM numbers");
    browser.awaitText(".problem", "Line 3:0");
  }

  @Test
  void aFailureAfterTheFirstRowsIsShown() {
    browser.runSql(
        "SELECT n, marked(if(n = 2999 AND i = 199, dawdle(n + 5000) - 7986, 0)) FROM numbers LATERAL VIEW posexplode(split(space(199), ' ')) x AS i, blank");
    browser.awaitText("[role=status]", "has not finished");
    browser.awaitText(".problem", "unlucky");
    assertThat(browser.texts(".result")).isEmpty();
  }

  @Test
  void lostAnswersLoseNoRowsAndRepeatNoStatement() throws Exception {
    browser.script(
        """
        const real = window.fetch;
        const seen = new Set();
        window.restore = () => (window.fetch = real);
        window.fetch = async (url, options) => {
          const response = await real(url, options);
          const key = url + options.body;
          if (!/execute|poll|csv/.test(url) || /SHOW/.test(key) || seen.has(key)) return response;
          seen.add(key);
          throw new TypeError("The network is down");
        };
        """);
    try (Connection admin = Watched.admin()) {
      run(admin, "CREATE TABLE once (n int)");
      browser.runSql(
          "INSERT INTO once VALUES (1); SELECT dawdle(600 + n) AS n, '=a' AS t, -1.5 AS d FROM once");
      browser.awaitText(".offline:not([hidden])", "does not answer");
      browser.awaitText(".result", "601");
      assertThat(browser.texts(".result tbody tr")).hasSize(1);
      assertThat(rows(admin, "SELECT n FROM once")).containsExactly("1");

      browser.click("Download CSV");
      browser.awaitText(".notice", "Nothing was downloaded");
      browser.click("Download CSV");
      browser.awaitText(".notice", "A ' was put before 1 text cell");
      Path file = folder.resolve("result.csv");
      Await.until("the download has arrived", () -> Files.exists(file) && Files.size(file) > 0);
      assertThat(Files.readAllLines(file)).endsWith("601,'=a,-1.5");
    } finally {
      browser.script("restore()");
    }
  }

  @Test
  void aDoubleClickRunsOnce() throws Exception {
    browser.click("SQL");
    browser.awaitText("button:not([aria-disabled])", "Run");
    browser.edit("SET twice=no");
    browser.doubleClick("button.primary");
    browser.awaitText("[role=status]", "done in");
    browser.awaitText("button:not([aria-disabled])", "Run");
    try (Connection admin = Watched.admin()) {
      assertThat(rows(admin, "SHOW QUERY HISTORY"))
          .filteredOn(row -> row.contains("twice=no"))
          .hasSize(1);
    }
  }

  @Test
  void aPreviewKeepsValuesWholeAndBorrowsNoJar() throws Exception {
    Path whole = Fixtures.jar("previewed");
    Path part = Files.copy(whole, folder.resolve("part.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(part)) {
      Files.delete(jar.getPath("fixtures/Parent.class"));
    }
    browser.click("Upload");
    browser.choose(whole);
    browser.click("Use these jars on the SQL page");
    browser.awaitText(".notice", "in the SQL page's session");
    browser.choose(part);
    browser.click("Orphan");
    browser.awaitText(".problem", "Parent");

    browser.click("exact");
    browser.type("form .row:nth-child(1) input[name=value]", "12.345678901234");
    browser.type("form .row:nth-child(2) input[name=value]", "some text");
    browser.type("input[name=value]", "ab", Keys.ENTER);
    browser.awaitText(".result", "12.345678901234/some text/ab");
  }

  @Test
  void anUploadCanBeCancelled() {
    browser.click("Upload");
    browser.script(
        "const send = XMLHttpRequest.prototype.send;"
            + "XMLHttpRequest.prototype.send = function (file) {"
            + "  XMLHttpRequest.prototype.send = send; send.call(this, file);"
            + "  document.querySelector('progress + button').click(); }");
    browser.choose(Fixtures.jar("v1"));
    browser.awaitText(".problem", "The upload was cancelled");
  }

  @Test
  void writesComparesAndReplacesAFunction() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(
          admin,
          "CREATE FUNCTION capped(n int) RETURNS int RETURN least(n, 10)",
          "CREATE VIEW caps AS SELECT capped(n) AS c FROM numbers");
      browser.click("Write");
      browser.awaitText("h1", "Write a function");
      browser.edit("CREATE FUNCTION capped(n bigint) RETURNS int RETURN least(n, 12);");
      browser.click("Check");
      browser.type("input[name=value]", "500", Keys.ENTER);
      browser.awaitText(".result", "12");
      browser.click("Register");
      browser.awaitText("dialog", "The signature (INT) -> INT goes away");
      browser.awaitText("dialog", "default.caps");
      browser.type("dialog textarea", "SELECT n FROM numbers WHERE n < 14");
      browser.click("Compare first");
      browser.awaitText("dialog .tiles", "Differ\n3");
      browser.screenshot("replace");
      assertThat(row(admin, "SELECT capped(500)")).isEqualTo("10");
      browser.click("Replace");
      browser.awaitText(".facts", "least(n, 12)");
      assertThat(row(admin, "SELECT capped(500)")).isEqualTo("12");
    }

    browser.click("Compare");
    browser.type("input[name=first]", "capped@1");
    browser.type("input[name=second]", "default.capped");
    browser.type("textarea[name=rows]", "SELECT 11");
    browser.click("Compare");
    browser.awaitText("[aria-label=Examples]", "11\t10\t11");
    browser.click("Usage");
    browser.awaitText("[aria-label=Usage]", "default.caps");
  }

  @Test
  void checksTheExamplesInEachLanguage() {
    browser.click("Write");
    Map.of("Python", "AL", "Java", "ADA LOVELACE!")
        .forEach(
            (language, result) -> {
              browser.click("Example in " + language);
              browser.click("Check");
              browser.type("input[name=value]", "Ada Lovelace", Keys.ENTER);
              browser.awaitText(".result", result);
            });
  }

  @Test
  void browsesTablesAndCompletesTheirNames() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(
          admin,
          "CREATE DATABASE shop",
          "CREATE TABLE shop.notes (remarkable string COMMENT 'what was said') PARTITIONED BY (day int)",
          "INSERT INTO shop.notes PARTITION (day=7) SELECT concat(repeat('x', 5000), 'end')");
    }
    browser.click("Data");
    browser.click("shop");
    browser.click("notes");
    browser.awaitText("[aria-label=Partitions]", "day=7");
    assertThat(browser.texts("[aria-label=Columns] td:first-child"))
        .containsExactly("remarkable", "day partition");
    browser.click("Show the first 100");
    browser.click("x".repeat(100) + "…");
    browser.screenshot("data");
    assertThat(browser.script("return document.querySelector('dialog textarea').value"))
        .isEqualTo("x".repeat(5000) + "end");
    browser.click("Close");

    browser.click("SQL");
    browser.edit("FROM shop.notes SELECT remark", Keys.chord(Keys.CONTROL, Keys.SPACE));
    browser.awaitText(".CodeMirror-line", "SELECT remarkable");
    assertThat(browser.texts(".cm-keyword")).contains("FROM", "SELECT");
  }
}
