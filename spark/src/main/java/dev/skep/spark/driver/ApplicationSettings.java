package dev.skep.spark.driver;

import dev.skep.protocol.SparkSetup;
import java.lang.management.ManagementFactory;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The settings that a driver starts Spark with: Skep's defaults, under the operator's. */
final class ApplicationSettings {
  private static final String EXECUTOR_OPTIONS = "spark.executor.extraJavaOptions";
  private static final Pattern ENGINE_OPTIONS =
      Pattern.compile(
          "--add-opens=.*|--enable-native-access=.*|--sun-misc-unsafe.*|-XX:-OmitStackTrace.*|-Dskep\\.python\\.\\S*");
  private static final Pattern ON_THIS_MACHINE =
      Pattern.compile("local(\\[.*])?|spark://(localhost|127\\.0\\.0\\.1):\\d+");

  private ApplicationSettings() {}

  static Map<String, String> of(SparkSetup setup, String user) {
    String master = String.valueOf(setup.settings().get("spark.master"));
    Map<String, String> all = new HashMap<>();
    all.put("spark.app.name", "Skep: " + user);
    all.put("spark.ui.enabled", "false");
    all.put("spark.authenticate", "true");
    // A larger block goes through the disk, so that results come back in bounded memory.
    all.put("spark.network.maxRemoteBlockSizeFetchToMem", "32m");
    // A shuffle's blocks may be anywhere, and no task is worth keeping waiting for them.
    all.put("spark.locality.wait", "0");
    if (ON_THIS_MACHINE.matcher(master).matches()) {
      all.put("spark.driver.host", "127.0.0.1");
    }
    if (!master.startsWith("local")) {
      // An idle user's executors go back to the cluster.
      all.put("spark.dynamicAllocation.enabled", "true");
      // DuckDB may use as much memory as the heap has, outside it.
      all.put("spark.executor.memoryOverheadFactor", "1.2");
      all.put("spark.executorEnv.LC_ALL", "C.UTF-8");
    }
    all.putAll(setup.settings());

    List<String> options =
        new ArrayList<>(
            ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(ENGINE_OPTIONS.asMatchPredicate())
                .toList());
    options.add("-Duser.timezone=" + ZoneId.systemDefault().getId());
    options.add(all.getOrDefault(EXECUTOR_OPTIONS, ""));
    all.put(EXECUTOR_OPTIONS, String.join(" ", options));
    return all;
  }
}
