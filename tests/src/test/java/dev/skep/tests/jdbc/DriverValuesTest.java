package dev.skep.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.HiveDriver;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the driver makes of each type, on the way out and on the way in. */
class DriverValuesTest {
  private static Connection connection;

  @BeforeAll
  static void connect() throws SQLException {
    connection = SkepServer.shared().connectToNewDatabase();
  }

  @AfterAll
  static void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void agreesWithHivesDriverOnEveryType() throws SQLException {
    String sql =
        """
        SELECT 1Y, 1S, 1, 1L, cast(1.1 AS float), 1e10, cast('NaN' AS double), true, 'é🐝',
          cast('ab' AS char(4)), cast('ab' AS varchar(4)), NULL, cast(1.5 AS decimal(10,3)),
          date '0001-01-01', date '1500-02-28', timestamp '2024-02-29 01:02:03',
          timestamp '9999-12-31 23:59:59.123456789', interval '1-2' year to month,
          cast('2024-02-29 01:02:03' AS timestamp with local time zone),
          interval '1 2:3:4' day to second, array(1, NULL), map(1, 'v'), named_struct('a', 1),
          cast(NULL AS int), cast(NULL AS date)""";
    try (Connection hive = HiveDriver.connect(SkepServer.shared().hive2Url(), "main", "")) {
      assertThat(describe(connection, sql)).containsExactlyElementsOf(describe(hive, sql));
    }
  }

  private static List<String> describe(Connection on, String sql) throws SQLException {
    try (Statement statement = on.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      ResultSetMetaData meta = result.getMetaData();
      List<String> lines = new ArrayList<>();
      for (int column = 1; column <= meta.getColumnCount(); column++) {
        Object value = result.getObject(column);
        boolean standard = value != null && value.getClass().getName().startsWith("java.");
        lines.add(
            "%s %s %d %s %s %s %s"
                .formatted(
                    meta.getColumnLabel(column),
                    meta.getColumnTypeName(column),
                    meta.getColumnType(column),
                    standard ? meta.getPrecision(column) + "," + meta.getScale(column) : "",
                    standard ? value.getClass() : "",
                    value,
                    result.getString(column)));
      }
      return lines;
    }
  }

  @Test
  void parametersComeBackAsTheyWent() throws SQLException {
    List<Object> values =
        new ArrayList<>(
            List.of(
                true,
                Byte.MIN_VALUE,
                Short.MIN_VALUE,
                Integer.MIN_VALUE,
                Long.MIN_VALUE,
                1.1f,
                Double.MIN_VALUE,
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                new BigDecimal("-12345678901234567890.123456789012345678"),
                "",
                "it's \\' \"; -- ? ${env:HOME} \n\0 🐝 \\u0041 \\%",
                new byte[] {0, -1, 39},
                Date.valueOf("0001-01-01"),
                Timestamp.valueOf("1582-10-04 23:59:59.000000001"),
                LocalDate.of(1582, 10, 10),
                LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_999)));
    Random random = new Random(7);
    String alphabet = "'\"\\`?;-/*$%_{}\n\r\t 01uaé";
    for (int made = 0; made < 30; made++) {
      StringBuilder text = new StringBuilder();
      random.ints(12, 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
      values.add(text.toString());
    }
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?, '?' -- ?")) {
      assertThat(echo.getParameterMetaData().getParameterCount()).isEqualTo(1);
      for (Object value : values) {
        echo.setObject(1, value);
        try (ResultSet result = echo.executeQuery()) {
          assertThat(result.next()).isTrue();
          assertThat((Object) result.getObject(1, value.getClass())).isEqualTo(value);
        }
      }
    }
  }

  @Test
  void settersConvertStreamsCalendarsAndTargetTypes() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    Timestamp moment = Timestamp.from(Instant.parse("2024-02-29T20:00:00.000000005Z"));
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?, ?, ?, ? + 1, ?, hex(?)")) {
      echo.setTimestamp(1, moment, tokyo);
      echo.setNull(2, Types.INTEGER);
      echo.setCharacterStream(3, new StringReader("abcdef"), 3);
      echo.setObject(4, "41", Types.INTEGER);
      echo.setObject(5, 1.256, Types.DECIMAL, 2);
      echo.setBinaryStream(6, new ByteArrayInputStream(new byte[] {1, 2}));
      assertThat(Sql.rows(echo.executeQuery()))
          .containsExactly("2024-03-01 05:00:00.000000005 | NULL | abc | 42 | 1.26 | 0102");
      ResultSet result = echo.executeQuery();
      result.next();
      assertThat(result.getTimestamp(1, tokyo)).isEqualTo(moment);
      assertThatThrownBy(() -> echo.setObject(1, List.of(1)))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
    }
  }

  @Test
  void aParameterThatIsNotSetIsAnError() throws SQLException {
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?, ?")) {
      echo.setInt(1, 1);
      assertThatThrownBy(echo::executeQuery).hasMessageContaining("2 parameters");
      echo.clearParameters();
      echo.setInt(2, 1);
      assertThatThrownBy(echo::executeQuery).hasMessage("Parameter 1 is not set");
    }
  }

  @Test
  void gettersConvertOrRefuseButNeverWrap() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT * FROM (SELECT 3000000000 big, ' 12.9' text, 'x' word, cast(NULL AS int) nil,"
                    + " -interval '1 2:3:4' day to second span) t")) {
      assertThatThrownBy(() -> result.getInt(1)).hasMessageContaining("call next()");
      result.next();
      assertThat(result.getLong("t.big")).isEqualTo(3_000_000_000L);
      assertThat(result.getInt("TEXT")).isEqualTo(12);
      assertThat(result.wasNull()).isFalse();
      assertThat(result.getInt("nil")).isZero();
      assertThat(result.wasNull()).isTrue();
      assertThat(result.getObject("nil", Integer.class)).isNull();
      assertThat(result.getObject("span", Duration.class)).isEqualTo(Duration.parse("-P1DT2H3M4S"));
      assertThatThrownBy(() -> result.getInt("big")).isInstanceOf(SQLDataException.class);
      assertThatThrownBy(() -> result.getDouble("word"))
          .hasMessage("Cannot read the string 'x' in column t.word as a number");
      assertThatThrownBy(() -> result.getObject(6)).hasMessageContaining("no column 6");
    }
  }
}
