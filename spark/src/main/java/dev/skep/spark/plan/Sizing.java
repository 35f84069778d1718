package dev.skep.spark.plan;

import java.util.Locale;
import java.util.Map;

/**
 * How finely a statement's work is divided.
 *
 * @param slots how many tasks can run at once
 * @param partitions of each shuffle; 0 for as many as the tasks that feed it
 */
public record Sizing(int slots, long taskBytes, int partitions, long broadcastBytes) {
  /** A smaller task would spend its time starting. */
  private static final long LEAST_TASK_BYTES = 4 << 20;

  private static final int MOST_PARTITIONS = 2000;

  /** The daemon has checked the values. */
  public static Sizing of(Map<String, String> settings, int slots) {
    return new Sizing(
        slots,
        bytes(settings.getOrDefault("spark.sql.files.maxPartitionBytes", "128m")),
        Integer.parseInt(settings.getOrDefault("spark.sql.shuffle.partitions", "0")),
        bytes(settings.getOrDefault("spark.sql.autoBroadcastJoinThreshold", "10m")));
  }

  /** How much of a scan of this size one task reads. */
  long shareOf(long total) {
    return Math.min(taskBytes, Math.max(LEAST_TASK_BYTES, Math.ceilDiv(total, slots)));
  }

  int partitionsAfter(int tasks) {
    return partitions > 0 ? partitions : Math.min(tasks, MOST_PARTITIONS);
  }

  private static long bytes(String size) {
    String text = size.toLowerCase(Locale.ROOT).replace("b", "");
    int unit = "kmg".indexOf(text.charAt(text.length() - 1)) + 1;
    return Long.parseLong(unit == 0 ? text : text.substring(0, text.length() - 1)) << (10 * unit);
  }
}
