CREATE DATABASE roles
GRANT ALL ON DATABASE roles TO ROLE public
CREATE TABLE roles.t (n int, s string)
INSERT INTO roles.t VALUES (1, 'one')
CREATE TABLE roles.p (s string) PARTITIONED BY (d string)
ALTER TABLE roles.p ADD PARTITION (d='1')
CREATE VIEW roles.v AS SELECT n FROM roles.t
CREATE FUNCTION roles.trim_it AS 'fixtures.TrimChars' USING JAR '@JAR@'
CREATE OR REPLACE FUNCTION roles.trim_it AS 'fixtures.TrimChars' USING JAR '@JAR@'
CREATE VIEW reflecting AS SELECT reflect('java.lang.String', 'valueOf', n) AS s FROM roles.t
CREATE VIEW scripted AS SELECT TRANSFORM(s) USING 'cat' AS s FROM roles.t
CREATE EXTERNAL TABLE roles.e (s string) LOCATION '@DATA@/linked'
