SET hive.exec.dynamic.partition.mode=nonstrict
CREATE DATABASE IF NOT EXISTS rehearsal
USE rehearsal
CREATE TABLE orders (id INT, customer STRING, amount DOUBLE, day DATE) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
LOAD DATA LOCAL INPATH '@DATA@' INTO TABLE orders
ADD JAR '@JAR@'
CREATE TEMPORARY FUNCTION strip AS 'dev.skep.examples.Strip'
CREATE FUNCTION mean AS 'dev.skep.examples.Mean'
SELECT strip('hadoop', 'ha'), 1 + 2.5, array(1), map('k', 1), current_timestamp
SELECT strip(customer), mean(amount), count(*), sum(id) FROM orders WHERE amount > 1 GROUP BY customer ORDER BY 1 LIMIT 5
CREATE TABLE copies STORED AS PARQUET AS SELECT * FROM orders
INSERT INTO copies VALUES (3, 'eve', 1.5, DATE '2024-03-02')
SELECT upper(c.customer), month(o.day), rank() OVER (ORDER BY o.amount) FROM copies c JOIN orders o ON c.id = o.id WHERE c.customer LIKE 'a%'
SELECT word, CASE WHEN id IN (1, 2) THEN CAST(amount AS DECIMAL(7, 2)) END FROM orders LATERAL VIEW explode(split(customer, 'n')) words AS word
CREATE TABLE days PARTITIONED BY (day) STORED AS ORC AS SELECT * FROM orders
SELECT customer, collect_set(id), stddev(amount), avg(CAST(amount AS DECIMAL(7, 2))) FROM days WHERE id > 0 AND day > '2024-01-01' GROUP BY customer
SELECT date_format(day, 'yyyyMM'), from_unixtime(unix_timestamp(day)), get_json_object(customer, '$.a'), regexp_extract(customer, '(n+)') FROM days
CREATE TABLE quoted (id STRING, customer STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
CREATE TABLE documents (id INT, customer STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'
FROM orders INSERT OVERWRITE TABLE quoted SELECT id, customer INSERT OVERWRITE TABLE documents SELECT id, customer
SELECT customer FROM quoted UNION SELECT customer FROM documents
SHOW TABLES
DESCRIBE orders
DESCRIBE FUNCTION upper
DROP DATABASE rehearsal CASCADE
