-- One query a line. Those that end in ORDER BY or LIMIT must also agree on the order of their rows.
SELECT * FROM a
SELECT * FROM a DISTRIBUTE BY k SORT BY id
SELECT id, cast(t AS timestamp with local time zone), t - TIMESTAMP '2000-01-01 00:00:00', INTERVAL '1-2' YEAR TO MONTH, create_union(v % 2, id, s), NULL FROM a ORDER BY id
SELECT p, count(*), sum(id), count(DISTINCT INPUT__FILE__NAME) FROM lines WHERE p > 0 AND id % 2 = 0 GROUP BY p
SELECT count(*), count(k), sum(v), sum(d), sum(f), min(s), max(t), avg(v), avg(d), round(stddev(v), 9), percentile(v, 0.5) FROM a
SELECT count(*), sum(v), max(s), average(f), tally(v), collect_list(v) FROM a WHERE id < 0
SELECT count(*), sum(v) FROM nothing
SELECT k, count(*), average(f), distinct_count(s), tally(v), sort_array(collect_set(s)), ndv(v) FROM a GROUP BY k
SELECT sum(cast(if(id < 2, repeat('9', 38), '1') AS decimal(38,0))) FROM (SELECT id FROM a UNION ALL SELECT 7) u
SELECT dense_rank(20) WITHIN GROUP (ORDER BY v) FROM lines JOIN a USING (id)
SELECT k, span(v), count(*) FROM a GROUP BY k
SELECT f, c, day, t, count(*) FROM a GROUP BY f, c, day, t
SELECT m, r, count(*) FROM a GROUP BY m, r
SELECT count(DISTINCT v) FROM a
SELECT k, count(DISTINCT v), count(DISTINCT s), sum(DISTINCT v) FROM a GROUP BY k
SELECT k, count(DISTINCT v), count(*) FROM a GROUP BY k
SELECT k, s, grouping__id, count(*), average(f) FROM a GROUP BY k, s WITH CUBE
SELECT k, s, count(DISTINCT v) FROM a GROUP BY k, s WITH ROLLUP
SELECT k, collect_list(id) FROM (SELECT k, id FROM a SORT BY id DESC) o GROUP BY k
SELECT a.id, b.id FROM a JOIN b ON a.k = b.k
SELECT a.id, b.id FROM a LEFT JOIN b ON b.d = a.d AND a.id < b.id
SELECT a.id, b.id FROM a RIGHT JOIN b ON a.f = b.f AND a.k <=> b.k
SELECT a.id, b.id FROM a FULL JOIN b ON a.c = b.s AND a.v = b.d
SELECT a.id, b.id FROM a FULL JOIN b ON a.id + 280 < b.id * 8
SELECT count(*) FROM a, b
SELECT a.id FROM a LEFT SEMI JOIN b ON fails_on(a.k, -1) = b.k
SELECT id FROM a WHERE k IN (SELECT k FROM b) AND NOT EXISTS (SELECT 1 FROM b WHERE b.id = a.v AND b.p = 1)
SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE k > 4) OR v > ALL (SELECT d FROM b)
SELECT id, (SELECT max(b.d) FROM b WHERE b.k = a.k), (SELECT count(*) FROM lines) FROM a
SELECT id, rank() OVER (PARTITION BY k ORDER BY v), sum(v) OVER (ORDER BY id ROWS 2 PRECEDING), average(f) OVER (PARTITION BY s) FROM a
SELECT k FROM a UNION ALL SELECT k FROM b UNION ALL SELECT 99
SELECT k FROM a UNION SELECT k FROM b
SELECT k FROM a INTERSECT ALL SELECT k FROM b
SELECT k FROM a EXCEPT SELECT k FROM b
SELECT id, v FROM a ORDER BY v DESC, id LIMIT 5, 10
SELECT count(*) FROM (SELECT id FROM a LIMIT 17) l
SELECT id, word FROM a LATERAL VIEW words(s) w AS place, word
SELECT count_at_close(id) FROM a
SELECT max(n), count(DISTINCT n) FROM (SELECT ticket() AS n FROM a) t
WITH once AS (SELECT id, rand() AS r FROM a) SELECT count(*) FROM once x JOIN once y ON x.id = y.id AND x.r = y.r
SELECT TRANSFORM(id, s) USING 'cat' AS i, t FROM a
SELECT TRANSFORM(id) USING 'wc -l' AS n FROM (SELECT id FROM a ORDER BY id) o
SELECT k, count(*) FROM a GROUP BY k GROUPING SETS (k, k, ())
SELECT count(*), sum(v) FROM nothing GROUP BY k WITH ROLLUP
SELECT id, average(v) OVER (PARTITION BY k ORDER BY id), collect_list(v) OVER (PARTITION BY s, k ORDER BY id) FROM a
SELECT count(*) BETWEEN 80 AND 220, count(*) = count(DISTINCT id) FROM a TABLESAMPLE (50 PERCENT)
SELECT id FROM a TABLESAMPLE (BUCKET 2 OUT OF 3 ON k)
SELECT id, max(v) OVER (PARTITION BY k), max(struct(v)) OVER (ORDER BY id), max(struct(id)) OVER () FROM a
SELECT id FROM a ORDER BY k DESC NULLS LAST, f, s DESC, id
SELECT id FROM a ORDER BY r, m['x'], t DESC, c, d, id
SELECT k FROM a ORDER BY k
SELECT id FROM nothing ORDER BY id
SELECT id, fails_on(id, -1) FROM (SELECT id FROM a UNION ALL SELECT -id - 2 FROM b) u ORDER BY 2 DESC
SELECT id, ticket() FROM (SELECT id FROM a ORDER BY v, id) o
SELECT TRANSFORM(k) USING 'uniq -c' AS n FROM (SELECT k FROM a CLUSTER BY k) o
