-- JSON: what the statement of a function in SQL, Java or Python said; empty for any other.
ALTER TABLE function_versions ADD COLUMN routine TEXT NOT NULL DEFAULT '';

-- The last statement that called this version; 0 if none has.
ALTER TABLE function_versions ADD COLUMN called_by TEXT NOT NULL DEFAULT '';
ALTER TABLE function_versions ADD COLUMN called_at BIGINT NOT NULL DEFAULT 0;
