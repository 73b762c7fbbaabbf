/** What the driver and Turno's statements take for granted, and a server, a database or a role may have set otherwise. */
const EXPECTED = {
  datestyle: 'ISO, MDY',
  intervalstyle: 'postgres',
  timezone: 'UTC',
  bytea_output: 'hex',
  extra_float_digits: '3',
  standard_conforming_strings: 'on',
  array_nulls: 'on',
  transform_null_equals: 'off',
  quote_all_identifiers: 'off',
  gin_fuzzy_search_limit: '0',
  default_transaction_isolation: 'read committed',
  idle_session_timeout: '0',
};

/** Turno's tables are made in `public`. Those that an earlier release made in another schema are used where they are. */
const SEARCH_PATH = `
  select pg_catalog.set_config('search_path', pg_catalog.concat_ws(', ', (
    select c.relnamespace::regnamespace::text
    from pg_catalog.pg_constraint k join pg_catalog.pg_class c on c.oid = k.conrelid
    where c.relname = 'agents' and k.confrelid = pg_catalog.to_regclass('tenant_registry.tenants')
      and c.relnamespace::regnamespace::text <> 'public'
    limit 1), 'public'), false)`;

/** Without it, a slow statement that Turno has given up on keeps running. PostgreSQL has it from 14, and not on Windows. */
const STOP_WHEN_ABANDONED = `
  select pg_catalog.set_config('client_connection_check_interval', '2s', false)
  where pg_catalog.current_setting('client_connection_check_interval', true) is not null
    and pg_catalog.version() like '%linux%'`;

/** SQL for each new connection, after which values are read and written alike on every server. */
export const SESSION_SETTINGS = [
  ...Object.entries(EXPECTED).map(([name, value]) => `set ${name} = '${value}'`),
  SEARCH_PATH,
  STOP_WHEN_ABANDONED,
].join('; ');
