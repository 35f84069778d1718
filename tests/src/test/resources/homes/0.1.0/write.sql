-- Run from the repository's root on a new home, which is then stopped, vacuumed and packed as
-- home.tar.gz, without its logs and admin.password. backup.tar.gz was taken of it before it stopped;
-- its backup.json was then given /var/lib/skep as the home.
CREATE USER ann PASSWORD 'fixture' ROLE admin;
CREATE DATABASE shop COMMENT 'Kept from 0.1.0';
USE shop;
UPLOAD JAR 'examples/target/skep-examples.jar';
CREATE FUNCTION tidy AS 'dev.skep.examples.Initials';
CREATE OR REPLACE FUNCTION tidy AS 'dev.skep.examples.Strip';
CREATE TABLE orders (order_id int, order_date date, customer_id int, amount int)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
UPLOAD DATA 'examples/data/orders.csv' INTO TABLE orders;
CREATE TABLE kinds (price decimal(9,2), seen timestamp, tags map<string,array<int>>) PARTITIONED BY (site string);
INSERT INTO kinds SELECT 12.5, TIMESTAMP '2024-02-29 01:02:03.123456789', map('é', array(1, 2)), 'a/b';
ALTER TABLE kinds ADD COLUMNS (note string);
CREATE VIEW tidied AS SELECT tidy('hadoop', 'ha') AS word, count(*) AS n FROM orders;
SELECT * FROM tidied;
