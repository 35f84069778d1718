package dev.skep.server.table;

import com.google.common.collect.Lists;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Facet;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.StoredTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The only code that knows one kind of table. An instance is one table as of one moment, and serves
 * one statement. {@link Connectors} picks the kind.
 */
public interface Connector {
  /** What a statement may ask of a table besides its rows. */
  enum Action {
    WRITE("writing to"),
    CHANGE_ROWS("changing the rows of"),
    TRUNCATE("truncating"),
    ALTER("altering"),
    CHANGE_PARTITIONS("changing the partitions of"),
    DROP("dropping");

    private final String words;

    Action(String words) {
      this.words = words;
    }

    /** Fails by name unless the connector can do this. */
    void requireOf(Connector connector) {
      connector
          .refusal(this)
          .ifPresent(
              reason -> {
                throw new SkepException(
                    ErrorCode.UNSUPPORTED,
                    "%s %s: %s".formatted(words, connector.stored().table().name(), reason));
              });
    }
  }

  /** What its catalog says of it, also where its rows cannot be read. */
  StoredTable stored();

  /** Throws, naming the cause, if a worker could not read it. */
  TableSnapshot describe();

  /** Those that a domain of the partition columns allows, in the order of their names. */
  List<Partition> partitions(Domain domain);

  /** Only the values of the same partitions. */
  default List<List<String>> partitionValues(Domain domain) {
    return Lists.transform(partitions(domain), Partition::values);
  }

  /** The one that has exactly these values. */
  default Optional<Partition> partition(List<String> values) {
    return partitions(Domain.leading(describe().table(), values)).stream().findFirst();
  }

  /** How a partition's files differ from the table's description. */
  default Shape shape(List<String> partition) {
    return Shape.NONE;
  }

  /**
   * The files of these partitions, the same and in the same order each time.
   *
   * @param domain of the data columns, by which files may be left out
   */
  Stream<Split> splits(List<List<String>> partitions, Domain domain);

  /** An earlier state of the table, or a table about it. */
  default Connector facet(Facet facet) {
    throw new SkepException(
        ErrorCode.UNSUPPORTED,
        "time travel and metadata tables for %s, which is no Iceberg table"
            .formatted(stored().table().name()));
  }

  /**
   * Why this table cannot take an action. Nothing that is refused here reaches the methods below.
   */
  Optional<String> refusal(Action action);

  /** Where files for the partitions with these leading values go. It changes nothing. */
  WriteTarget beginWrite(List<String> leading);

  /**
   * Checks a change to this table, and tells the commit what becomes of files. If the commit fails,
   * it undoes that by itself.
   *
   * @return what the {@link #ledger} is to record
   */
  List<Change> prepare(Change change, Commit commit) throws IOException;

  Ledger ledger();

  /** The statement has ended: abort whatever was begun and not committed. */
  default void close() {}
}
