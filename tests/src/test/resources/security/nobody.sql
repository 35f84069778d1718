ADD FILE @HOME@/admin.password
ADD FILE file://@HOME@/logs/../admin.password
ADD FILE @DATA@/to-home/admin.password
ADD FILE @DATA@/to-home/admin.*
ADD FILE @DATA@/linked/rows.txt
ADD FILE @CONF@/skep.properties
ADD FILE /proc/self/environ
CREATE TEMPORARY FUNCTION f AS 'fixtures.TrimChars' USING JAR '@JAR@', FILE '@HOME@/catalog.db'
CREATE EXTERNAL TABLE x (s string) LOCATION '@HOME@/logs'
CREATE EXTERNAL TABLE x (s string) LOCATION '@DATA@/to-home'
CREATE TABLE x LOCATION '@HOME@/new' AS SELECT 1 AS n
CREATE DATABASE x LOCATION '@HOME@/store'
ALTER TABLE roles.e SET LOCATION '@HOME@/logs'
ALTER TABLE roles.p ADD PARTITION (d='2') LOCATION '@HOME@/logs'
LOAD DATA LOCAL INPATH '@HOME@/admin.password' INTO TABLE roles.t
LOAD DATA LOCAL INPATH '@DATA@/linked' INTO TABLE roles.t
LOAD DATA LOCAL INPATH '@DATA@/to-h*/admin.password' INTO TABLE roles.t
INSERT OVERWRITE LOCAL DIRECTORY '@HOME@/logs' SELECT 1
INSERT OVERWRITE LOCAL DIRECTORY '@HOME@/..' SELECT 1
