package dev.skep.engine.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.FakeStatement;
import dev.skep.engine.function.call.Origin;
import dev.skep.protocol.function.FunctionInfo;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltinsTest {
  @TempDir Path folder;

  @Test
  void everyBuiltinCanBeInstantiated() throws Exception {
    List<FunctionInfo> all = new Builtins().list();

    assertThat(all).hasSizeGreaterThan(480);
    for (FunctionInfo info : all) {
      Class<?> type = Class.forName(info.className());
      assertThat(Origin.constructorOf(type).newInstance()).isInstanceOf(type);
    }
  }

  /** One built-in for each library that built-ins need. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ST_AsText(ST_Buffer(ST_Point(1, 2), 0)) => POINT (1 2)
          ST_AsGeoJson(ST_GeomFromText('point (1 2)')) LIKE '%Point%' => 1
          ST_X(ST_GeomFromJson('{"x":1,"y":2}')) => 1.0
          round(ds_hll_estimate(ds_hll_sketch(7))) => 1.0
          ds_kll_quantile(ds_kll_sketch(float(7)), 0.5) => 7.0
          round(ds_theta_estimate(ds_theta_sketch(7))) => 1.0
          round(ds_cpc_estimate(ds_cpc_sketch(7))) => 1.0
          get_json_object('{"a":[1,2]}', '$.a[1]') => 2
          json_read('{"a":1}', 'struct<a:int>') => {"a":1}
          to_json(parse_json('{"a":1}')) => {"a":1}
          xpath_int('<a><b>4</b></a>', 'a/b') => 4
          levenshtein('bee', 'be') => 1
          soundex('honey') => H500
          initcap('queen bee') => Queen Bee
          factorial(5) => 120
          md5('') => d41d8cd98f00b204e9800998ecf8427e
          mask_hash('') => e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
          string(aes_decrypt(aes_encrypt('a', '1234567890123456'), '1234567890123456')) => a
          floor_month(timestamp '2024-02-29 01:02:03') => 2024-02-01 00:00:00
          cast('29.02.2024' AS date FORMAT 'DD.MM.YYYY') => 2024-02-29
          sentences('Hi there.') => [["Hi","there"]]
          percentile_approx(3D, array(0.5)) => [3.0]
          percentile(3, 0.5) => 3.0
          histogram_numeric(3, 2) => [{"x":3.0,"y":1.0}]
          length(compute_bit_vector_hll(3)) > 0 => 1
          murmur_hash('a') IS NULL => 0
          reflect('java.lang.Math', 'max', 2, 3) => 3
          version() LIKE '4.%' => 1
          """)
  void hasItsLibraries(String call, String expected) {
    assertThat(new FakeStatement(folder).query("SELECT " + call)).containsExactly(expected);
  }

  @Test
  void theSessionIsKnown() {
    FakeStatement statement = new FakeStatement(folder).set("hive.local.time.zone", "Asia/Tokyo");

    assertThat(
            statement.query(
                "SELECT current_database(), current_user(), logged_in_user(), current_date,"
                    + " current_timestamp, unix_timestamp(), from_unixtime(n),"
                    + " string(cast(concat('2024-01-01 00:00:0', n, ' UTC') AS timestamp with local time zone)) FROM "
                    + FakeStatement.numbers(1)))
        .containsExactly(
            "shop|ann|ann|2024-03-01|2024-03-01 08:30:00|1709249400|1970-01-01 09:00:00"
                + "|2024-01-01 09:00:00.0 Asia/Tokyo");
  }

  @Test
  void thoseThatNeedAClusterAreRefusedByName() {
    assertThatThrownBy(() -> new FakeStatement(folder).query("SELECT surrogate_key()"))
        .hasMessageContaining("Not supported: the function surrogate_key");
  }

  @ParameterizedTest
  @CsvSource({"reflect", "REFLECT2", "java_method", "in_file"})
  void aReaderMayNotNameCodeOrFiles(String name) {
    FakeStatement statement = new FakeStatement(folder).asReader();

    assertThatThrownBy(() -> statement.query("SELECT " + name + "('a', 'b')"))
        .hasMessageContainingAll("Permission denied", "developer");
  }
}
