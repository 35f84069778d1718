-- This SQL runs on both SQLite and PostgreSQL. Times are milliseconds since 1970, in UTC.

-- One row. Every write transaction updates it first, which makes writers take turns.
CREATE TABLE catalog_revision (
  revision BIGINT NOT NULL
);
INSERT INTO catalog_revision VALUES (0);

CREATE TABLE databases (
  name TEXT PRIMARY KEY,
  comment TEXT NOT NULL,
  owner TEXT NOT NULL,
  properties TEXT NOT NULL -- a JSON object
);
INSERT INTO databases VALUES ('default', 'Default Hive database', 'public', '{}');

-- A function's highest version is its current one.
CREATE TABLE function_versions (
  database_name TEXT NOT NULL REFERENCES databases (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  class_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  description TEXT NOT NULL,
  extended_description TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (database_name, name, version)
);

CREATE TABLE function_resources (
  database_name TEXT NOT NULL,
  function_name TEXT NOT NULL,
  version INTEGER NOT NULL,
  ordinal INTEGER NOT NULL,
  kind TEXT NOT NULL,
  file_name TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  source TEXT NOT NULL,
  PRIMARY KEY (database_name, function_name, version, ordinal),
  FOREIGN KEY (database_name, function_name, version)
    REFERENCES function_versions (database_name, name, version) ON DELETE CASCADE
);
CREATE INDEX function_resources_by_content ON function_resources (sha256);
