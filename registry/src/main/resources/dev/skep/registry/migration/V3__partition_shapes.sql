-- JSON: how a partition's files differ from its table's description. Null where they do not.
ALTER TABLE table_partitions ADD COLUMN shape TEXT;
