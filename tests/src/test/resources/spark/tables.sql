CREATE TEMPORARY FUNCTION average AS 'fixtures.Average'
CREATE TEMPORARY FUNCTION distinct_count AS 'fixtures.DistinctCount'
CREATE TEMPORARY FUNCTION words AS 'fixtures.Words'
CREATE TEMPORARY FUNCTION count_at_close AS 'fixtures.CountAtClose'
CREATE TEMPORARY FUNCTION ticket AS 'fixtures.Ticket'
CREATE TEMPORARY FUNCTION fails_on AS 'fixtures.FailsOn'
CREATE TEMPORARY FUNCTION span AS 'fixtures.sdk.Span'
CREATE TEMPORARY FUNCTION tally AS 'fixtures.Tally'
CREATE VIEW made AS SELECT id, if(id % 11 = 0, NULL, pmod(murmur_hash(id, 1), 7)) AS k, pmod(murmur_hash(id, 2), 40) AS v FROM (SELECT posexplode(split(space(299), ' ')) AS (id, blank)) n
CREATE TABLE a AS SELECT id, k, v, concat('é ', v % 5) AS s, cast(v / 4 AS decimal(9,2)) AS d, if(v = 0, -0.0D, v / 8 - 1) AS f, cast(concat('c', k) AS char(4)) AS c, date_add(DATE '1969-12-25', v) AS day, cast(concat(1000 + v * 200, '-02-03 04:05:06.123456789') AS timestamp) AS t, map(if(v % 3 = 0, NULL, 'x'), array(v, k)) AS m, named_struct('b', cast(concat(v) AS binary), 'y', v > 9) AS r FROM made
CREATE TABLE b (id int, k bigint, d decimal(12,4), f double, s varchar(9)) PARTITIONED BY (p int)
INSERT INTO b PARTITION (p) SELECT id, k + 2, v / 2, v / 4 - 2, concat('c', k), id % 2 FROM made WHERE id < 40
CREATE EXTERNAL TABLE lines (id int, k int) PARTITIONED BY (p int)
INSERT INTO lines PARTITION (p) SELECT id, k, id % 3 FROM made
CREATE TABLE nothing LIKE a
