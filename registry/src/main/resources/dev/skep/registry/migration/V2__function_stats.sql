-- What each function version did in each hour. The hour 0 sums up all that are too old to keep apart.
CREATE TABLE function_stats (
  database_name TEXT NOT NULL,
  function_name TEXT NOT NULL,
  version INTEGER NOT NULL,
  hour_start BIGINT NOT NULL,
  statements BIGINT NOT NULL,
  calls BIGINT NOT NULL,
  micros BIGINT NOT NULL,
  null_results BIGINT NOT NULL,
  failures BIGINT NOT NULL,
  PRIMARY KEY (database_name, function_name, version, hour_start),
  FOREIGN KEY (database_name, function_name, version)
    REFERENCES function_versions (database_name, name, version) ON DELETE CASCADE
);
CREATE INDEX function_stats_by_hour ON function_stats (hour_start);
