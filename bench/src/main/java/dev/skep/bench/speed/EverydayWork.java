package dev.skep.bench.speed;

import java.util.List;

/** The tables and queries of everyday warehouse work, which call only built-ins. */
final class EverydayWork {
  /** No query is to be less than this many times as fast as Spark. */
  private static final double TARGET = 1.5;

  private static final String EVENTS =
      """
      id bigint, customer int, region string, amount double, quantity int, price decimal(12,2), \
      rate decimal(5,4), name string, url string, payload string, tags array<string>, \
      props map<string,string>, happened timestamp, happened_text string, epoch bigint""";
  private static final String NARROW =
      "id bigint, customer int, region string, amount double, name string";
  private static final String NARROW_ROWS = "id, customer, region, amount, name FROM events";
  private static final int CUSTOMERS = 100_000;

  private EverydayWork() {}

  /** Their queries are in Spark's SQL. */
  static List<Dataset.Table> tables(long rows) {
    String events =
        """
        SELECT id, pmod(a, %d), concat('region ', pmod(a, 25)), pmod(b, 1000000) / 100, 1 + pmod(b, 50),
          pmod(a, 10000000) / 100, pmod(b, 2500) / 10000, name,
          concat('https://shop', pmod(a, 50), '.example.com/item/', pmod(b, 100000), '?ref=', name, '&page=', pmod(a, 9)),
          to_json(named_struct('id', id, 'kind', concat('kind', pmod(a, 12)), 'user', named_struct('name', name, 'age', pmod(b, 80)),
            'items', array(pmod(a, 1000), pmod(b, 1000)), 'paid', pmod(a, 2) = 0)),
          slice(array(concat('t', pmod(a, 40)), concat('u', pmod(b, 40)), 'new', 'sale'), 1, 1 + pmod(a, 4)),
          map('os', concat('os', pmod(a, 5)), 'browser', concat('browser', pmod(b, 7)), 'visitor', name),
          timestamp_seconds(epoch), from_unixtime(epoch), epoch
        FROM (SELECT id, hash(id, 1) AS a, hash(id, 2) AS b, 1672531200 + pmod(hash(id, 3), 63072000) AS epoch,
                substr(md5(cast(id AS string)), 1, 6 + pmod(hash(id, 4), 20)) AS name FROM range(%d))
        """
            .formatted(CUSTOMERS, rows);
    return List.of(
        new Dataset.Table("events", EVENTS, "parquet", events),
        new Dataset.Table("events_orc", NARROW, "orc", "SELECT " + NARROW_ROWS + " ORDER BY id"),
        new Dataset.Table(
            "events_csv",
            NARROW.replaceAll("bigint|int|double", "string"),
            "csv",
            "SELECT string(id), string(customer), region, string(amount), name FROM events"),
        new Dataset.Table("events_json", NARROW, "json", "SELECT " + NARROW_ROWS),
        new Dataset.Table(
            "events_small",
            NARROW,
            "parquet",
            "SELECT /*+ REPARTITION(%d) */ %s".formatted(Math.max(1, rows / 3000), NARROW_ROWS)),
        new Dataset.Table(
            "customers_orc",
            "customer int, segment string",
            "orc",
            "SELECT id, concat('segment ', id %% 10) FROM range(%d)".formatted(CUSTOMERS)));
  }

  static List<Workload> queries() {
    return List.of(
        query(
            "GROUP BY over ORC",
            "SELECT region, count(*), sum(amount), max(name) FROM events_orc GROUP BY region"),
        query(
            "Selective filter on sorted ORC",
            "SELECT count(*), sum(amount), max(name) FROM events_orc WHERE id BETWEEN 1000 AND 1999"),
        query(
            "Join of ORC tables",
            """
            SELECT c.segment, count(*), sum(e.amount) FROM events_orc e
            JOIN customers_orc c ON e.customer = c.customer GROUP BY c.segment"""),
        query(
            "Table with OpenCSVSerde",
            "SELECT region, sum(cast(amount AS double)), max(name) FROM events_csv GROUP BY region"),
        query(
            "Table with JsonSerDe",
            "SELECT region, sum(amount), max(name) FROM events_json GROUP BY region"),
        query(
            "Many small files",
            "SELECT region, count(*), sum(amount) FROM events_small GROUP BY region"),
        query(
            "Time filter",
            """
            SELECT count(*), sum(amount) FROM events
            WHERE happened >= TIMESTAMP '2024-03-01 00:00:00' AND to_date(happened) < DATE '2024-06-01'"""),
        query(
            "Formatting times",
            "SELECT date_format(happened, 'yyyy-MM-dd HH'), count(*) FROM events GROUP BY date_format(happened, 'yyyy-MM-dd HH')"),
        query(
            "unix_timestamp and from_unixtime",
            "SELECT sum(unix_timestamp(happened_text)), max(from_unixtime(epoch)) FROM events"),
        query(
            "Decimal arithmetic",
            "SELECT region, sum(price * quantity * (1 - rate)), sum(round(price / quantity, 2)), avg(price) FROM events GROUP BY region"),
        query(
            "Map lookup",
            "SELECT props['os'], count(*), max(props['visitor']) FROM events GROUP BY props['os']"),
        query(
            "explode",
            "SELECT tag, count(*), sum(amount) FROM events LATERAL VIEW explode(tags) t AS tag GROUP BY tag"),
        query(
            "Regular expressions",
            """
            SELECT max(regexp_extract(url, 'item/([0-9]+)', 1)), sum(length(regexp_replace(name, '[0-9]+', '-'))),
              sum(if(url RLIKE 'page=[1-3]$', 1, 0)) FROM events"""),
        query(
            "parse_url",
            "SELECT parse_url(url, 'HOST'), max(parse_url(url, 'QUERY', 'ref')) FROM events GROUP BY parse_url(url, 'HOST')"),
        query(
            "get_json_object",
            """
            SELECT max(get_json_object(payload, '$.kind')), sum(cast(get_json_object(payload, '$.user.age') AS int)),
              max(get_json_object(payload, '$.items[1]')) FROM events"""),
        query(
            "json_tuple",
            "SELECT k, count(*), max(i) FROM events LATERAL VIEW json_tuple(payload, 'kind', 'id') j AS k, i GROUP BY k"),
        query("Hashes", "SELECT max(md5(name)), max(sha2(url, 256)), sum(crc32(name)) FROM events"),
        query(
            "stddev",
            "SELECT count(*), sum(s) FROM (SELECT stddev_pop(amount) AS s FROM events GROUP BY customer) g"),
        query(
            "collect_set",
            "SELECT count(*), sum(size(s)) FROM (SELECT collect_set(quantity) AS s FROM events GROUP BY customer) g"),
        query(
            "collect_list",
            "SELECT count(*), sum(size(s)) FROM (SELECT collect_list(name) AS s FROM events GROUP BY customer) g"),
        // The two approximate differently, so only the results' range is compared.
        query(
            "percentile_approx by group",
            """
            SELECT count(*), sum(if(p BETWEEN 0 AND 10000, 1, 0))
            FROM (SELECT percentile_approx(amount, 0.9) AS p FROM events GROUP BY region) g"""),
        query(
            "Windows",
            """
            SELECT count(*), sum(amount) FROM (SELECT amount,
              row_number() OVER (PARTITION BY customer ORDER BY epoch DESC, id) AS n FROM events) w WHERE n <= 3"""),
        query(
            "Write ORC",
            "CREATE TABLE %s STORED AS ORC AS SELECT %s".formatted(Workload.COPY, NARROW_ROWS)),
        query(
            "Write Parquet with dynamic partitions",
            "CREATE TABLE %s PARTITIONED BY (region) STORED AS PARQUET AS SELECT id, customer, amount, name, region FROM events"
                .formatted(Workload.COPY)));
  }

  private static Workload query(String name, String sql) {
    return Workload.scan(name, TARGET, sql);
  }
}
