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
  properties TEXT NOT NULL, -- a JSON object
  location TEXT -- of its external tables; null for the server's default
);
INSERT INTO databases VALUES ('default', 'Default Hive database', 'public', '{}', NULL);

-- At most one row: the name of this catalog's own folder in the file store.
CREATE TABLE store_folder (
  name TEXT PRIMARY KEY
);

-- A function's highest version is its current one.
CREATE TABLE function_versions (
  database_name TEXT NOT NULL REFERENCES databases (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  class_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  description TEXT NOT NULL,
  extended_description TEXT NOT NULL,
  signatures TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  overloads TEXT NOT NULL, -- JSON: what was declared in Impala's form; [] for a class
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

-- Tables and views. A revision is a value of catalog_revision.
CREATE TABLE table_definitions (
  id TEXT PRIMARY KEY,
  database_name TEXT NOT NULL REFERENCES databases (name),
  name TEXT NOT NULL,
  session_id TEXT NOT NULL, -- of a temporary table; otherwise empty
  server_id TEXT NOT NULL, -- of a temporary table; otherwise empty
  definition TEXT NOT NULL, -- JSON
  owner TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  altered_at BIGINT NOT NULL,
  definition_revision BIGINT NOT NULL,
  content_revision BIGINT NOT NULL, -- of the last change of any kind
  UNIQUE (database_name, name, session_id)
);

-- A table that is not partitioned has one partition, without values.
CREATE TABLE table_partitions (
  table_id TEXT NOT NULL REFERENCES table_definitions (id) ON DELETE CASCADE,
  partition_values TEXT NOT NULL, -- a JSON array
  location TEXT, -- null where table_files lists its files
  content_revision BIGINT NOT NULL,
  PRIMARY KEY (table_id, partition_values)
);

CREATE TABLE table_files (
  path TEXT PRIMARY KEY, -- relative to the warehouse
  table_id TEXT NOT NULL,
  partition_values TEXT NOT NULL,
  added_revision BIGINT NOT NULL,
  ordinal INTEGER NOT NULL,
  size BIGINT NOT NULL,
  written_columns TEXT NOT NULL, -- a JSON array; empty for a loaded file
  FOREIGN KEY (table_id, partition_values)
    REFERENCES table_partitions (table_id, partition_values) ON UPDATE CASCADE
);
CREATE INDEX table_files_by_partition ON table_files (table_id, partition_values);

-- Files that no table lists any more, kept for the statements that still read them.
CREATE TABLE retired_files (
  path TEXT PRIMARY KEY,
  retired_revision BIGINT NOT NULL,
  retired_at BIGINT NOT NULL
);

-- No statement on a server reads the tables as they were before its horizon.
CREATE TABLE table_readers (
  server_id TEXT PRIMARY KEY,
  horizon BIGINT NOT NULL,
  reported_at BIGINT NOT NULL
);

-- What a server must remove if it stops now: a write's new files until it commits, then the old.
CREATE TABLE table_journal (
  server_id TEXT NOT NULL,
  entry_id TEXT NOT NULL,
  leftovers TEXT NOT NULL, -- a JSON array
  PRIMARY KEY (server_id, entry_id)
);

CREATE TABLE accounts (
  name TEXT PRIMARY KEY,
  role TEXT NOT NULL,
  password_hash TEXT -- NULL where an LDAP directory checks the password
);
