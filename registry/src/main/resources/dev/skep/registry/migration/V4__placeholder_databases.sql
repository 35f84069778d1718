-- 1 for a row that only stands for an attached catalog's database, so that temporary tables can refer to it.
ALTER TABLE databases ADD COLUMN placeholder INTEGER NOT NULL DEFAULT 0;
