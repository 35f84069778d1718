package dev.skep.server.session;

import com.google.common.collect.Maps;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import dev.skep.server.config.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The choice of engine, and who may set which of Spark's keys. */
public final class SparkSettings {
  public static final List<String> ENGINES = List.of("embedded", "spark");

  public static final Setting<String> ENGINE =
      new Setting<>(
          SessionView.ENGINE,
          "embedded",
          text -> {
            if (!ENGINES.contains(text)) {
              throw new IllegalArgumentException("expected embedded or spark");
            }
            return text;
          });

  public static final Setting<Boolean> SHARED_DISK = Setting.flag("skep.spark.shared-disk", false);

  public static final Setting<Optional<Path>> SECRET_FILE =
      Setting.optionalPath("skep.spark.secret-file");

  /** Keys that begin so go to Spark. */
  public static final String FAMILY = "spark.";

  /** The keys that shape one statement's jobs, and what each takes. */
  private static final Map<String, Pattern> PER_STATEMENT =
      Map.of(
          "spark.sql.shuffle.partitions", Pattern.compile("[1-9]\\d{0,3}"),
          "spark.sql.files.maxPartitionBytes", Pattern.compile("(?i)[1-9]\\d{0,8}[kmg]?b?"),
          "spark.sql.autoBroadcastJoinThreshold", Pattern.compile("(?i)-1|\\d{1,9}[kmg]?b?"));

  private static final String OVERWRITE_MODE = "spark.sql.sources.partitionOverwriteMode";

  private SparkSettings() {}

  /** Throws why the user cannot give one of Spark's keys this value. */
  public static void check(User user, String key, String value) {
    Pattern allowed = PER_STATEMENT.get(key);
    if (allowed != null) {
      if (!allowed.matcher(value).matches()) {
        throw new SkepException(
            ErrorCode.INVALID_OPERATION,
            "'SET %s=%s' FAILED because %1$s expects %s"
                .formatted(
                    key,
                    value,
                    key.endsWith(".partitions")
                        ? "a number from 1 to 9999"
                        : "a size such as 64m"));
      }
    } else if (key.equals(OVERWRITE_MODE)) {
      if (!value.equalsIgnoreCase("dynamic")) {
        throw new SkepException(
            ErrorCode.UNSUPPORTED,
            key + "=" + value + ". As in Hive, an overwrite is always dynamic");
      }
    } else if (key.startsWith("spark.sql.")) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          key
              + ". Skep does not use Spark SQL, and of its keys it obeys only "
              + String.join(", ", new TreeSet<>(PER_STATEMENT.keySet())));
    } else {
      user.require(Role.ADMIN, "Setting " + key + ", which reaches beyond a query,");
    }
  }

  /** The session's keys that take a Spark application of their own. */
  public static Map<String, String> ofApplication(SessionView session) {
    return new TreeMap<>(
        Maps.filterKeys(
            session.settings(), key -> key.startsWith(FAMILY) && !key.startsWith("spark.sql.")));
  }
}
