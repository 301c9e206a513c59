-- A login that can read the app's tables and change nothing. Its privileges are the limit, so it
-- holds even where a read-only transaction does not. A SECURITY DEFINER function runs with its
-- owner's privileges instead: revoke EXECUTE from PUBLIC on any that you write.
--
-- Run this file as the role that runs migrations, after them. Then give the login a password:
--
--   ALTER ROLE app_readonly PASSWORD 'a long random value';
--
-- Put the new connection string in DATABASE_URL_READONLY. Running it again is safe, and is how
-- secrets in tables added since then get hidden.

BEGIN;

DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'app_readonly') THEN
    CREATE ROLE app_readonly LOGIN;
  END IF;
  EXECUTE format('GRANT CONNECT ON DATABASE %I TO app_readonly', current_database());
  IF to_regclass('drizzle.__drizzle_migrations') IS NOT NULL THEN
    GRANT USAGE ON SCHEMA drizzle TO app_readonly;
    GRANT SELECT ON drizzle.__drizzle_migrations TO app_readonly;
  END IF;
END
$$;

ALTER ROLE app_readonly SET default_transaction_read_only = on;
ALTER ROLE app_readonly SET statement_timeout = '30s';
-- Where row-level security would hide rows from this login, a query fails instead of counting
-- too few. To let it see them all: ALTER ROLE app_readonly BYPASSRLS;
ALTER ROLE app_readonly SET row_security = off;

GRANT USAGE ON SCHEMA public TO app_readonly;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO app_readonly;
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO app_readonly;

-- Whoever can read a session or reset token can act as that user. In a table that has such a
-- column, grant only the others. Add your own secrets to the condition.
DO $$
DECLARE
  t record;
BEGIN
  FOR t IN
    SELECT table_name,
           string_agg(quote_ident(column_name), ', ') FILTER (WHERE NOT secret) AS readable
    FROM (
      SELECT table_name, column_name,
             column_name ~ '(^|_)(password|password_hash|token|secret)$'
               OR (table_name = 'verification' AND column_name IN ('identifier', 'value')) AS secret
      FROM information_schema.columns
      WHERE table_schema = 'public'
    ) AS c
    GROUP BY table_name
    HAVING bool_or(secret)
  LOOP
    EXECUTE format('REVOKE SELECT ON public.%I FROM app_readonly', t.table_name);
    IF t.readable IS NOT NULL THEN
      EXECUTE format('GRANT SELECT (%s) ON public.%I TO app_readonly', t.readable, t.table_name);
    END IF;
  END LOOP;
END
$$;

COMMIT;
