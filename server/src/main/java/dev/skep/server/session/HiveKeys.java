package dev.skep.server.session;

import static java.util.Map.entry;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which of Hive's keys a session may set, and to what. A key not named here is passed on. */
public final class HiveKeys {
  public static final String QUERY_TIMEOUT = "hive.query.timeout.seconds";
  private static final String TIME_ZONE = "hive.local.time.zone";

  /** Keys that Skep obeys, with their defaults. */
  private static final Map<String, String> HONOURED =
      Map.ofEntries(
          entry("hive.default.nulls.last", "true"),
          entry("hive.exec.drop.ignorenonexistent", "true"),
          entry("hive.external.table.purge.default", "false"),
          entry("hive.exec.dynamic.partition", "true"),
          entry("hive.exec.dynamic.partition.mode", "nonstrict"),
          entry("hive.groupby.orderby.position.alias", "false"),
          entry("hive.groupby.position.alias", "false"),
          entry(SessionView.ENGINE, "embedded"),
          entry("skep.load.check", "true"),
          entry("skep.native.builtins", "true"),
          entry(TIME_ZONE, "LOCAL"),
          entry("hive.orderby.position.alias", "true"),
          entry(QUERY_TIMEOUT, "0s"),
          entry("hive.resultset.use.unique.column.names", "true"),
          entry("hive.support.quoted.identifiers", "column"),
          entry("hive.transform.escape.input", "false"),
          entry("hive.variable.substitute", "true"));

  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "hive.exec.dynamic.partition.mode",
          List.of("strict", "nonstrict", "nostrict"),
          SessionView.ENGINE,
          SparkSettings.ENGINES,
          "hive.support.quoted.identifiers",
          List.of("none", "column", "standard"));

  /** Keys that would change answers or files, with the one value that Skep has. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          entry("hive.additional.config.files", ""),
          entry("hive.aux.jars.path", ""),
          entry("hive.conf.locked.list", ""),
          entry("hive.constraint.notnull.enforce", "true"),
          entry("hive.ctas.external.tables", "true"),
          entry("hive.ddl.output.format", "text"),
          entry("hive.decode.partition.name", "false"),
          entry("hive.default.storage.handler.class", ""),
          entry("hive.display.partition.cols.separately", "true"),
          entry("hive.exec.dynamic.partition.type.conversion", "true"),
          entry("hive.insert.into.external.tables", "true"),
          entry("hive.legacy.schema.for.all.serdes", "false"),
          entry("hive.mapred.partitioner", "org.apache.hadoop.hive.ql.io.DefaultHivePartitioner"),
          entry("hive.metadata.export.location", ""),
          entry("hive.metastore.partition.name.whitelist.pattern", ""),
          entry("hive.parquet.infer.binary.as", "binary"),
          entry("hive.typecheck.on.insert", "true"),
          entry("hive.avro.timestamp.skip.conversion", "false"),
          entry("hive.compat", "0.12"),
          entry("hive.create.as.external.legacy", "false"),
          entry("hive.default.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
          entry("hive.error.on.empty.partition", "false"),
          entry("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__"),
          entry("hive.lazysimple.extended_boolean_literal", "false"),
          entry("hive.parquet.date.proleptic.gregorian", "false"),
          entry("hive.reloadable.aux.jars.path", ""),
          entry("hive.script.recordreader", "org.apache.hadoop.hive.ql.exec.TextRecordReader"),
          entry("hive.script.recordwriter", "org.apache.hadoop.hive.ql.exec.TextRecordWriter"),
          entry("hive.script.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
          entry("hive.test.mode", "false"),
          entry("parquet.column.index.access", "false"),
          entry("textinputformat.record.delimiter", ""));

  private static final Pattern OPERATORS_ONLY =
      Pattern.compile(
          "hive\\.(security\\.|server2\\.authentication|users\\.in\\.admin\\.role|metastore\\.(uris|warehouse)|conf\\.(restricted|hidden)).*");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\v]");
  private static final Pattern GUARDS =
      Pattern.compile("hive\\.strict\\.checks\\.(orderby|offset|no\\.partition|large|cartesian).*");
  private static final Pattern FILE_SYSTEM =
      Pattern.compile("(fs|dfs|hadoop|ipc|java|javax|net|ssl)\\..*");
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(hive|io|mapred|mapreduce|tez|yarn|orc|parquet|avro|serialization|metastore|skep)\\..*");
  private static final Pattern LABEL =
      Pattern.compile("(?!.*class).*(name|tag|tags|zone|description|queue)");
  private static final Pattern CLASS_OR_PATH =
      Pattern.compile("[/\\\\]|\\p{Alpha}\\w*\\.[\\p{Alpha}_$]");
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)passw|passphrase|secret|token|credential|(access|account|private|api|encryption)[._-]?key");
  private static final Pattern TIME =
      Pattern.compile("(\\d{1,9})\\s*(ms|msec|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?|)");

  private HiveKeys() {}

  /** The defaults of the keys that Skep obeys or fixes. */
  public static Map<String, String> defaults() {
    Map<String, String> all = new HashMap<>(HONOURED);
    all.putAll(FIXED);
    return all;
  }

  /** Whether a key's or variable's value must never be shown. */
  public static boolean isSecret(String name) {
    return SECRET.matcher(name).find();
  }

  /** Whether the setting asks for one of Hive's guards against costly queries, which Skep lacks. */
  public static boolean asksForGuard(String key, String value) {
    return key.equals("hive.mapred.mode")
        ? value.equalsIgnoreCase("strict")
        : GUARDS.matcher(key).matches() && Boolean.parseBoolean(value);
  }

  /** A query timeout: seconds, unless it names its unit. Zero or less means none. */
  public static Duration timeout(String value) {
    if (value.startsWith("-")) {
      return Duration.ZERO;
    }
    Matcher time = TIME.matcher(value.toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      throw invalid(QUERY_TIMEOUT, value, "a time such as 30, 30s or 5m");
    }
    long amount = Long.parseLong(time.group(1));
    return switch (time.group(2)) {
      case "ms", "msec" -> Duration.ofMillis(amount);
      case "m", "min", "minute", "minutes" -> Duration.ofMinutes(amount);
      case "h", "hour", "hours" -> Duration.ofHours(amount);
      case "d", "day", "days" -> Duration.ofDays(amount);
      default -> Duration.ofSeconds(amount);
    };
  }

  static void check(User user, String key, String value) {
    // Hadoop trims a key, and would take it for one that the patterns here did not match.
    if (!key.equals(key.trim()) || CONTROL.matcher(key).find()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "A setting's name has a control character, or a space at one end: '" + key + "'");
    }
    if (OPERATORS_ONLY.matcher(key).matches()) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Cannot modify " + key + " at runtime");
    }
    String fixed = FIXED.get(key);
    if (fixed != null && !fixed.equalsIgnoreCase(value)) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          key + "=" + value + ". Skep works only with its default, '" + fixed + "'");
    }
    if (HONOURED.containsKey(key)) {
      checkValue(key, value);
    } else if (key.startsWith(SparkSettings.FAMILY)) {
      SparkSettings.check(user, key, value);
    } else if (fixed == null && reachesOutside(key, value)) {
      user.require(
          Role.DEVELOPER, "Setting " + key + ", which names a class, a path or a file system,");
    }
  }

  /** Hadoop expands {@code ${...}} from the environment whenever it reads a value. */
  private static boolean reachesOutside(String key, String value) {
    return value.contains("${")
        || key.equals("hive.exec.script.wrapper")
        || FILE_SYSTEM.matcher(key).matches()
        || (LIBRARY.matcher(key).matches()
            && !LABEL.matcher(key).matches()
            && CLASS_OR_PATH.matcher(value).find());
  }

  private static void checkValue(String key, String value) {
    if (key.equals(QUERY_TIMEOUT)) {
      var _ = timeout(value);
    } else if (key.equals(TIME_ZONE)) {
      checkZone(value);
    } else {
      List<String> choices = CHOICES.getOrDefault(key, List.of("true", "false"));
      if (!choices.contains(value.toLowerCase(Locale.ROOT))) {
        throw invalid(key, value, String.join(" or ", choices));
      }
    }
  }

  private static void checkZone(String value) {
    try {
      if (!value.isEmpty() && !value.equalsIgnoreCase("local")) {
        var _ = ZoneId.of(value);
      }
    } catch (DateTimeException e) {
      throw invalid(TIME_ZONE, value, "LOCAL or a zone such as Europe/Paris");
    }
  }

  private static SkepException invalid(String key, String value, String expected) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "'SET " + key + "=" + value + "' FAILED because " + key + " expects " + expected);
  }
}
