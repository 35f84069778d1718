package dev.skep.spark.plan;

import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.table.ScanShare;
import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Divides a scan's files among tasks, in their order. */
final class Scans {
  /** What opening a file costs, in bytes that could be read in that time. */
  private static final long OPENING_BYTES = 32 << 10;

  private static final long LEAST_SLICE_BYTES = 1 << 20;

  private Scans() {}

  static Flow flow(Plan.Scan scan, List<Split> files, Sizing sizing) {
    long bytes = files.stream().mapToLong(entry -> entry.size()).sum();
    List<ScanShare> shares = shares(files, sizing.shareOf(bytes + OPENING_BYTES * files.size()));
    // Every task gets the scan, so it goes without the lists of all files.
    var bare =
        new Plan.Scan(scan.table(), new TreeMap<>(scan.byPosition()), scan.domain(), List.of());
    Plan source = Flow.source(bare.columns());
    return Flow.of(
        Plans.select(new Plan.Shared(source, bare.columns()), scan.columns()),
        List.of(new Fragment.Input.Table(source, bare, shares)),
        shares.size(),
        bytes);
  }

  private static List<ScanShare> shares(List<Split> files, long target) {
    List<ScanShare> shares = new ArrayList<>();
    List<Split> pending = new ArrayList<>();
    long pendingBytes = 0;
    for (Split entry : files) {
      int slices = slices(entry, target);
      if (!pending.isEmpty() && (slices > 1 || pendingBytes + entry.size() / 2 > target)) {
        shares.add(ScanShare.whole(List.copyOf(pending)));
        pending.clear();
        pendingBytes = 0;
      }
      if (slices == 1) {
        pending.add(entry);
        pendingBytes += entry.size() + OPENING_BYTES;
      } else {
        IntStream.range(0, slices)
            .forEach(slice -> shares.add(new ScanShare(List.of(entry), slice, slices)));
      }
    }
    if (!pending.isEmpty() || shares.isEmpty()) {
      shares.add(ScanShare.whole(pending));
    }
    return shares;
  }

  private static int slices(Split entry, long target) {
    long size = entry.size();
    return (int) Math.max(1, Math.min(Math.ceilDiv(size, target), 2 + size / LEAST_SLICE_BYTES));
  }
}
