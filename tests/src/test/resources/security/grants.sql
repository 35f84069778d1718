-- Each line names who may, and a statement. The others try it first, and must be refused; then the
-- first of those named runs it. o is the owner, g the grantee, s the stranger and a an admin.
ogs CREATE DATABASE hr
o CREATE TABLE hr.t (n int, s string)
o INSERT INTO hr.t VALUES (1, 'one'), (2, 'two')
o CREATE TABLE hr.hidden AS SELECT 7 AS n
o CREATE TABLE hr.p (s string) PARTITIONED BY (d string)
o CREATE EXTERNAL TABLE hr.e (s string) LOCATION '@DATA@/e'
o INSERT INTO hr.e VALUES ('private')
o CREATE VIEW hr.v AS WITH c AS (SELECT n FROM hr.hidden) SELECT n FROM c WHERE n IN (SELECT n FROM hr.hidden)
a CREATE FUNCTION hr.f(x int) RETURNS int RETURN x + 1
a CREATE FUNCTION hr.peek() RETURNS TABLE (n int) RETURN SELECT n FROM hr.hidden

-- A new database is closed.
o SELECT * FROM hr.t
o SHOW TABLES IN hr
o DESCRIBE DATABASE hr
o SHOW CREATE DATABASE hr
o SELECT hr.f(1)

-- Reading.
a CREATE ROLE analysts
a GRANT ROLE analysts TO USER grantee
o GRANT SELECT ON TABLE hr.t TO ROLE analysts
o GRANT SELECT ON hr.v TO USER grantee
o GRANT EXECUTE ON FUNCTION hr.f TO USER grantee
o GRANT EXECUTE ON FUNCTION hr.peek TO USER grantee
go SELECT * FROM hr.t
go EXPLAIN SELECT count(*) FROM hr.t
go SELECT * FROM hr.v
go SELECT hr.f(1)
go DESCRIBE FORMATTED hr.t
go SHOW CREATE TABLE hr.v
go SHOW COLUMNS IN hr.t
go SHOW TBLPROPERTIES hr.t
go SHOW CREATE FUNCTION hr.f
go SHOW FUNCTION VERSIONS hr.f
go SHOW GRANT ON TABLE hr.t
go EXPORT TABLE hr.t TO '@DATA@/export'
o SELECT * FROM hr.hidden
o SELECT * FROM hr.v JOIN hr.hidden
o SELECT (SELECT max(n) FROM hr.hidden)
o SELECT * FROM hr.peek()
o SELECT DISTINCT d FROM hr.p
o DESCRIBE hr.hidden
o SHOW PARTITIONS hr.p
o CREATE TEMPORARY TABLE alike LIKE hr.hidden
o CREATE TEMPORARY VIEW through AS SELECT * FROM hr.hidden

-- Each kind of write has its privilege.
o INSERT INTO hr.t VALUES (3, 'three')
o GRANT INSERT ON hr.t TO USER grantee
go INSERT INTO hr.t VALUES (4, 'four')
o INSERT OVERWRITE TABLE hr.t SELECT * FROM hr.t
o UPDATE hr.t SET s = 'x' WHERE n = 1
o GRANT UPDATE ON hr.t TO USER grantee
go UPDATE hr.t SET s = 'y' WHERE n = 1
go MERGE INTO hr.t USING (SELECT 2 AS m) q ON n = m WHEN MATCHED THEN UPDATE SET s = 'z' WHEN NOT MATCHED THEN INSERT VALUES (m, 'new')
o MERGE INTO hr.t USING (SELECT 2 AS m) q ON n = m WHEN MATCHED THEN DELETE
o DELETE FROM hr.t WHERE n = 3
o TRUNCATE TABLE hr.t
o GRANT ALL ON hr.t TO USER grantee
go INSERT OVERWRITE TABLE hr.t VALUES (1, 'one'), (2, 'two')
go DELETE FROM hr.t WHERE n = 2
o ALTER TABLE hr.t ADD COLUMNS (x int)
o ALTER TABLE hr.p ADD PARTITION (d = '1')
o ALTER TABLE hr.p DROP PARTITION (d = '1')
o ALTER DATABASE hr SET DBPROPERTIES ('a' = 'b')
o CREATE TABLE hr.extra (n int)
o CREATE MATERIALIZED VIEW hr.m AS SELECT n FROM hr.t
o ALTER MATERIALIZED VIEW hr.m REBUILD
o DROP MATERIALIZED VIEW hr.m

-- Iceberg.
o CREATE TABLE hr.i (n int) STORED BY ICEBERG
o CREATE VIEW hr.history AS SELECT snapshot_id FROM hr.i.snapshots
o SELECT * FROM hr.i.snapshots
o GRANT SELECT ON hr.history TO USER grantee
go SELECT * FROM hr.history
o GRANT INSERT ON hr.i TO USER grantee
go INSERT INTO hr.i VALUES (1)
o INSERT OVERWRITE TABLE hr.i VALUES (2)

-- No way round by files.
o dfs -ls @DATA@/e
o dfs -cp @DATA@/e @DATA@/copy
o INSERT OVERWRITE LOCAL DIRECTORY '@DATA@/e' SELECT 'private'
o GRANT SELECT ON hr.e TO USER grantee
o dfs -rm -r @DATA@/e/*

-- A view's owner lends their rights to nobody's text but their own.
o GRANT CREATE, ALTER ON DATABASE hr TO USER grantee
o CREATE OR REPLACE VIEW hr.v AS SELECT n FROM hr.t
o ALTER TABLE hr.extra SET OWNER USER grantee
o ALTER TABLE hr.hidden RENAME TO default.moved
ogs DROP TABLE default.moved
o REVOKE CREATE, ALTER ON DATABASE hr FROM USER grantee

-- Grants follow a table, and end with it.
o ALTER TABLE hr.t RENAME TO hr.renamed
go SELECT * FROM hr.renamed
o DROP TABLE hr.renamed
o CREATE TABLE hr.renamed (n int)
o SELECT * FROM hr.renamed
a DROP DATABASE hr CASCADE
