-- Code.
ADD JAR @JAR@
ADD FILE @DATA@/words.txt
ADD ARCHIVE @JAR@
CREATE TEMPORARY FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect'
CREATE TEMPORARY FUNCTION f AS 'fixtures.TrimChars' USING JAR '@JAR@'
SELECT reflect('java.lang.System', 'getProperty', 'user.dir')
SELECT `Reflect`('java.lang.System', 'getProperty', 'user.dir')
SELECT java_method('java.lang.System', 'getProperty', 'user.dir')
SELECT reflect2(s, 'length') FROM roles.t
SELECT n FROM roles.t WHERE n IN (SELECT reflect('java.lang.Math', 'abs', n) FROM roles.t)
SELECT x FROM roles.t LATERAL VIEW explode(array(reflect('java.util.UUID', 'randomUUID'))) e AS x
EXPLAIN SELECT reflect('java.lang.System', 'getProperty', 'user.dir')
SELECT * FROM reflecting
SELECT * FROM scripted
SELECT TRANSFORM(s) USING 'cat' FROM roles.t
FROM roles.t MAP s USING 'cat' AS x
WITH r AS (FROM roles.t REDUCE s USING 'cat' AS x) SELECT * FROM r

-- Files and the environment.
SELECT in_file('private', '@DATA@/words.txt')
dfs -cat @DATA@/words.txt
SELECT '${env:PATH}'
SELECT '${system:user.dir}'
SET env:PATH
SET fs.file.impl=org.apache.hadoop.fs.RawLocalFileSystem
SET io.compression.codecs=org.apache.hadoop.io.compress.GzipCodec
SET hive.any.classname=java.lang.String
CREATE TEMPORARY EXTERNAL TABLE x (s string) LOCATION '@DATA@'
CREATE TEMPORARY TABLE x (s string) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
CREATE TABLE roles.x (s string) STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'
LOAD DATA LOCAL INPATH '@DATA@/words.txt' INTO TABLE roles.t
INSERT OVERWRITE LOCAL DIRECTORY '@DATA@/out' SELECT 1
INSERT OVERWRITE DIRECTORY '@DATA@/out' SELECT 1

-- Changes.
CREATE DATABASE x
ALTER DATABASE roles SET DBPROPERTIES ('a'='b')
DROP DATABASE roles
CREATE TABLE roles.x (n int)
CREATE TABLE roles.x LIKE roles.t
CREATE TABLE roles.x AS SELECT 1 AS n
CREATE VIEW roles.x AS SELECT 1 AS n
CREATE OR REPLACE VIEW roles.v AS SELECT 2 AS n
ALTER VIEW roles.v AS SELECT 2 AS n
DROP VIEW roles.v
INSERT INTO roles.t VALUES (2, 'two')
INSERT OVERWRITE TABLE roles.t SELECT * FROM roles.t WHERE false
FROM roles.t INSERT INTO roles.t SELECT * INSERT INTO roles.p PARTITION (d='2') SELECT s
WITH w AS (SELECT * FROM roles.t) INSERT INTO roles.t SELECT * FROM w
TRUNCATE TABLE roles.t
ALTER TABLE roles.t RENAME TO roles.x
ALTER TABLE roles.t ADD COLUMNS (x int)
ALTER TABLE roles.t SET TBLPROPERTIES ('a'='b')
ALTER TABLE roles.t SET LOCATION '@DATA@'
ALTER TABLE roles.t SET SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
ALTER TABLE roles.p ADD PARTITION (d='2')
ALTER TABLE roles.p DROP PARTITION (d='1')
MSCK REPAIR TABLE roles.p
DROP TABLE roles.t
SET ROLE developer
