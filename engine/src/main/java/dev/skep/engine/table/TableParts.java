package dev.skep.engine.table;

import com.google.common.collect.Lists;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.acid.AcidFolder;
import dev.skep.model.Domain;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.wire.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Asks a table's connector for its partitions and splits, a page at a time. */
public record TableParts(StatementContext context, TableSnapshot snapshot) {
  private static final int PARTITIONS_PER_REQUEST = 1000;

  /** Those that a domain of the partition columns allows, in the order of their names. */
  public List<Partition> partitions(Domain domain) {
    if (snapshot.table().partitionColumns().isEmpty()) {
      return List.of(new Partition(List.of(), snapshot.table().location()));
    }
    return snapshot.partitionCount() == 0
        ? List.of()
        : pages(skip -> List.of(ask(new Request.GetPartitions(snapshot.id(), domain, skip))));
  }

  /** The same without their descriptions, which a catalog may be slow to give. */
  public List<List<String>> values(Domain domain) {
    return snapshot.table().partitionColumns().isEmpty() || snapshot.partitionCount() == 0
        ? Lists.transform(partitions(domain), Partition::values)
        : pages(
            skip ->
                Stream.of(ask(new Request.GetPartitionValues(snapshot.id(), domain, skip)))
                    .map(List::of)
                    .toList());
  }

  /** Those that have these values in their leading columns. */
  public List<Partition> partitions(List<String> leading) {
    return partitions(Domain.leading(snapshot.table(), leading));
  }

  /** The different ones among the partitions that have these leading values. */
  public List<Shape> shapes(List<String> leading) {
    return List.of(
        ask(new Request.GetShapes(snapshot.id(), Domain.leading(snapshot.table(), leading))));
  }

  /** Where the files for the partitions with these leading values go. */
  public WriteTarget beginWrite(List<String> leading) {
    return ask(new Request.BeginWrite(snapshot, leading));
  }

  /**
   * @param domain of the data columns
   */
  public List<Split> splits(List<List<String>> partitions, Domain domain) {
    List<Split> splits = new ArrayList<>();
    if (snapshot.committed()) {
      // Also for no partition: a commit must know that its statement has read the table.
      for (List<List<String>> some :
          partitions.isEmpty()
              ? List.of(partitions)
              : Lists.partition(partitions, PARTITIONS_PER_REQUEST)) {
        splits.addAll(
            pages(skip -> ask(new Request.GetSplits(snapshot.id(), some, domain, skip)).splits()));
      }
    }
    var files = new FileSystems(context);
    return splits.stream()
        .flatMap(split -> AcidFolder.expand(files, snapshot.table(), split).stream())
        .toList();
  }

  public List<Split> splits(List<Partition> partitions) {
    return splits(Lists.transform(partitions, Partition::values), Domain.ALL);
  }

  private <T> List<T> pages(IntFunction<List<T>> after) {
    List<T> all = new ArrayList<>();
    List<T> page;
    do {
      page = after.apply(all.size());
      all.addAll(page);
    } while (page.size() == Request.PAGE);
    return all;
  }

  private <R> R ask(Request<R> request) {
    return context.ask(request).orElseThrow();
  }
}
