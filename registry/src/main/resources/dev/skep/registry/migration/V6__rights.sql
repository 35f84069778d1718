CREATE TABLE grants (
  catalog_name TEXT NOT NULL, -- empty for Skep's own
  database_name TEXT NOT NULL,
  object_type TEXT NOT NULL,
  object_name TEXT NOT NULL, -- empty for a database
  privilege TEXT NOT NULL,
  principal_type TEXT NOT NULL,
  principal_name TEXT NOT NULL,
  grantor TEXT NOT NULL,
  granted_at BIGINT NOT NULL,
  PRIMARY KEY (catalog_name, database_name, object_type, object_name, privilege, principal_type, principal_name)
);

CREATE TABLE roles (
  name TEXT PRIMARY KEY
);

CREATE TABLE role_members (
  role_name TEXT NOT NULL REFERENCES roles (name) ON DELETE CASCADE,
  principal_type TEXT NOT NULL,
  principal_name TEXT NOT NULL,
  grantor TEXT NOT NULL,
  granted_at BIGINT NOT NULL,
  PRIMARY KEY (role_name, principal_type, principal_name)
);

-- As of each user's last sign-in, for the views that read with that user's rights.
CREATE TABLE user_groups (
  user_name TEXT NOT NULL,
  group_name TEXT NOT NULL,
  PRIMARY KEY (user_name, group_name)
);

-- The databases that exist stay open to everyone.
INSERT INTO grants
SELECT '', name, 'DATABASE', '', privilege, 'ROLE', 'public', '(server)', 0
FROM databases CROSS JOIN (
  SELECT 'SELECT' AS privilege UNION ALL SELECT 'INSERT' UNION ALL SELECT 'UPDATE' UNION ALL SELECT 'DELETE'
  UNION ALL SELECT 'EXECUTE' UNION ALL SELECT 'CREATE' UNION ALL SELECT 'ALTER' UNION ALL SELECT 'DROP'
) AS every_privilege
WHERE placeholder = 0;
