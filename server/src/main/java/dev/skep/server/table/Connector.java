package dev.skep.server.table;

import dev.skep.model.Domain;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.List;
import java.util.stream.Stream;

/**
 * The only code that knows one kind of table. An instance is one table as of one moment, and serves
 * one statement. {@link Connectors} picks the kind.
 */
interface Connector {
  TableSnapshot describe();

  /** Those that a domain of the partition columns allows, in the order of their names. */
  List<Partition> partitions(Domain domain);

  /**
   * The files of these partitions, the same and in the same order each time.
   *
   * @param domain of the data columns, by which files may be left out
   */
  Stream<Split> splits(List<List<String>> partitions, Domain domain);
}
