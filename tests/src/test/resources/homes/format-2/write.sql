-- Run on a new home, which is then stopped and packed as home.tar.gz, without its logs and admin.password.
CREATE USER ann PASSWORD 'fixture';
CREATE USER bob PASSWORD 'fixture';
CREATE DATABASE shop;
USE shop;
CREATE FUNCTION with_tax(amount double) RETURNS double RETURN round(amount * 1.07, 2);
CREATE OR REPLACE FUNCTION with_tax(amount double) RETURNS double RETURN round(amount * 1.19, 2);
CREATE TABLE stock (id int, old string, price int) PARTITIONED BY (site string) STORED AS PARQUET;
INSERT INTO stock VALUES (1, 'x', 10, 'north'), (2, 'y', 20, 'north'), (3, 'z', 30, 'south');
ALTER TABLE stock CHANGE price price bigint CASCADE;
UPDATE stock SET price = 100 WHERE id = 1;
DELETE FROM stock WHERE id = 2;
ALTER TABLE stock PARTITION (site = 'south') SET FILEFORMAT ORC;
CREATE MATERIALIZED VIEW total AS SELECT sum(price) AS price FROM stock;
CREATE ROLE clerks;
GRANT ROLE clerks TO USER ann;
GRANT SELECT ON DATABASE shop TO ROLE clerks;
GRANT EXECUTE ON FUNCTION shop.with_tax TO ROLE clerks;
