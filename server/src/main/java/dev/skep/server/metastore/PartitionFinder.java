package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.PartitionNames;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds one table's partitions for one statement, and asks the metastore for as few as it can. Each
 * is fetched once.
 */
final class PartitionFinder {
  /**
   * The most partitions in one answer. Their names alone come all at once, since no call pages
   * those.
   */
  private static final int PAGE = 1000;

  /**
   * These are asked for one by one: a metastore's database may answer a list of names by a scan.
   */
  private static final int FEW = 5;

  private static final int LONGEST_FILTER = 4000;

  private final MetastoreClient client;
  private final Table table;
  private final Runnable checkCancelled;
  private final Map<List<String>, Optional<Partition>> fetched = new HashMap<>();
  private final Map<Domain, List<List<String>>> found = new HashMap<>();
  private @Nullable List<List<String>> all;

  PartitionFinder(MetastoreClient client, Table table, Runnable checkCancelled) {
    this.client = client;
    this.table = table;
    this.checkCancelled = checkCancelled;
  }

  /** The values of those that the domain allows, in the order of their names. */
  List<List<String>> values(Domain domain) {
    return found.computeIfAbsent(
        domain,
        _ ->
            (all != null ? all : named(domain).or(() -> filtered(domain)).orElseGet(this::listAll))
                .stream()
                    .filter(domain.ofPartitions(table.partitionColumns()))
                    .map(values -> Map.entry(name(values), values))
                    .sorted(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .toList());
  }

  /** Those that exist, in the same order. */
  List<Partition> fetch(List<List<String>> wanted) {
    List<List<String>> unknown =
        wanted.stream().filter(values -> !fetched.containsKey(values)).toList();
    if (unknown.size() <= FEW) {
      for (List<String> values : unknown) {
        fetched.put(
            values,
            client
                .find(
                    thrift ->
                        thrift.getPartitionByName(
                            table.name().database(), table.name().name(), name(values)))
                .filter(found -> values.equals(found.getValues())));
      }
    } else {
      Lists.partition(unknown, PAGE).forEach(this::fetchPage);
    }
    return wanted.stream()
        .flatMap(values -> fetched.getOrDefault(values, Optional.empty()).stream())
        .toList();
  }

  private void fetchPage(List<List<String>> page) {
    checkCancelled.run();
    page.forEach(values -> fetched.put(values, Optional.empty()));
    keep(
        client.read(
            thrift ->
                thrift.getPartitionsByNames(
                    table.name().database(),
                    table.name().name(),
                    Lists.transform(page, this::name))));
  }

  String name(List<String> values) {
    return PartitionNames.name(table.partitionColumns(), values);
  }

  /** The quickest way, where the domain spells out a few names. A number has several spellings. */
  private Optional<List<List<String>>> named(Domain domain) {
    List<List<String>> choices = new ArrayList<>();
    long count = 1;
    for (TableColumn key : table.partitionColumns()) {
      Allowed allowed = domain.columns().get(choices.size());
      if (allowed == null
          || key.type().kind() != Type.Kind.STRING
          || !allowed.spans().stream().allMatch(PartitionFinder::isPoint)) {
        return Optional.empty();
      }
      choices.add(
          Stream.concat(
                  allowed.ranges().asRanges().stream().map(range -> range.lowerEndpoint().text()),
                  allowed.nulls() ? Stream.of(PartitionNames.NULL_VALUE) : Stream.of())
              .distinct()
              .toList());
      count *= choices.getLast().size();
      if (count > PAGE) {
        return Optional.empty();
      }
    }
    return Optional.of(
        fetch(Lists.cartesianProduct(choices)).stream().map(Partition::getValues).toList());
  }

  /**
   * Empty if there is no filter, if the metastore cannot apply it, or if it leaves more than a
   * page.
   */
  private Optional<List<List<String>>> filtered(Domain domain) {
    String filter = filter(domain, table.partitionColumns());
    if (filter.isEmpty()) {
      return Optional.empty();
    }
    return client
        .read(
            thrift -> {
              try {
                return Optional.of(
                    thrift.getPartitionsByFilter(
                        table.name().database(), table.name().name(), filter, (short) (PAGE + 1)));
              } catch (MetaException _) {
                return Optional.<List<Partition>>empty();
              }
            })
        .map(this::keep)
        .filter(page -> page.size() <= PAGE);
  }

  private List<List<String>> listAll() {
    all =
        client
            .read(
                thrift ->
                    thrift.getPartitionNames(
                        table.name().database(), table.name().name(), (short) -1))
            .stream()
            .map(
                name ->
                    Stream.of(name.split("/"))
                        .map(step -> PartitionNames.unescape(step.substring(step.indexOf('=') + 1)))
                        .toList())
            .toList();
    return all;
  }

  private List<List<String>> keep(List<Partition> partitions) {
    partitions.forEach(partition -> fetched.put(partition.getValues(), Optional.of(partition)));
    return Lists.transform(partitions, partition -> requireNonNull(partition.getValues()));
  }

  /**
   * In the metastore's own language, which is safe for the equality of strings and the order of
   * whole numbers. Its database orders strings by a collation that may not be Hive's.
   */
  static String filter(Domain domain, List<TableColumn> keys) {
    List<String> conditions = new ArrayList<>();
    for (int position = 0; position < keys.size(); position++) {
      TableColumn key = keys.get(position);
      if (domain.columns().get(position) instanceof Allowed allowed
          && !allowed.nulls()
          && !allowed.spans().isEmpty()
          && key.name().matches("[a-z]\\w*")) {
        List<Optional<String>> choices =
            allowed.spans().stream().map(span -> condition(key, span)).toList();
        String any =
            choices.stream()
                .flatMap(Optional::stream)
                .collect(Collectors.joining(" or ", "(", ")"));
        if (choices.stream().allMatch(Optional::isPresent) && any.length() < LONGEST_FILTER) {
          conditions.add(any);
        }
      }
    }
    return String.join(" and ", conditions);
  }

  private static Optional<String> condition(TableColumn key, Allowed.Span span) {
    if (key.type().kind() == Type.Kind.STRING) {
      return Optional.ofNullable(span.low())
          .map(end -> end.point().text())
          .filter(text -> isPoint(span) && text.matches("[\\w .-]+"))
          .map(text -> key.name() + " = \"" + text + "\"");
    }
    if (!List.of(Type.Kind.TINYINT, Type.Kind.SMALLINT, Type.Kind.INT, Type.Kind.BIGINT)
        .contains(key.type().kind())) {
      return Optional.empty();
    }
    List<String> bounds = new ArrayList<>();
    if (span.low() instanceof Allowed.End low) {
      bounds.add(
          key.name() + (low.included() ? " >= " : " > ") + low.point().show(Type.Kind.BIGINT));
    }
    if (span.high() instanceof Allowed.End high) {
      bounds.add(
          key.name() + (high.included() ? " <= " : " < ") + high.point().show(Type.Kind.BIGINT));
    }
    return bounds.isEmpty() || !bounds.stream().allMatch(bound -> bound.matches(".* -?\\d{1,18}"))
        ? Optional.empty()
        : Optional.of("(" + String.join(" and ", bounds) + ")");
  }

  private static boolean isPoint(Allowed.Span span) {
    return span.low() != null && span.low().equals(span.high());
  }
}
