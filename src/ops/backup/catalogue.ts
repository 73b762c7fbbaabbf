import { z } from 'zod';

/** Runs a statement in the one transaction of a backup or a restore. */
export type Sql = <Row extends object>(text: string, values?: unknown[]) => Promise<Row[]>;

/** A table as a backup describes it. Names are quoted and qualified, and statements are PostgreSQL's own wording. */
export const tableShape = z.object({
  name: z.string(),
  columns: z.array(z.object({ name: z.string(), computed: z.boolean() })),
  /** What makes the table if no migration does: the first list runs before its rows are in, the second after. */
  create: z.array(z.string()),
  finish: z.array(z.string()),
  foreignKeys: z.array(z.object({ name: z.string(), definition: z.string() })),
});
export type Table = z.infer<typeof tableShape>;

export const sequenceShape = z.object({ name: z.string(), value: z.string(), used: z.boolean() });
export type Sequence = z.infer<typeof sequenceShape>;

/** Makes text that one server writes mean the same to another, whatever its version and settings. */
const PORTABLE = {
  search_path: 'pg_catalog',
  quote_all_identifiers: 'on',
  standard_conforming_strings: 'on',
  datestyle: 'iso',
  intervalstyle: 'postgres',
  timezone: 'utc',
  extra_float_digits: '3',
  bytea_output: 'hex',
};

/**
 * Runs `work` with PostgreSQL's text formats for dates, floats and bytes fixed, so that any server reads them back
 * alike.
 */
export async function withPortableText<Result>(sql: Sql, work: () => Promise<Result>): Promise<Result> {
  // Their defaults are the role's, and not what this connection was set to.
  const before = await sql<{ name: string; value: string }>(
    'select name, current_setting(name) as value from unnest($1::text[]) as name',
    [Object.keys(PORTABLE)],
  );
  for (const [name, value] of Object.entries(PORTABLE)) await sql(`set local ${name} = '${value}'`);
  const result = await work();
  for (const { name, value } of before) await sql('select set_config($1, $2, true)', [name, value]);
  return result;
}

/** Turns the server's time-outs off for this transaction. */
export async function liftTimeLimits(sql: Sql): Promise<void> {
  for (const name of ['statement_timeout', 'lock_timeout', 'idle_in_transaction_session_timeout'])
    await sql(`set local ${name} = 0`);
}

/** Everything but the system's own and what an extension brought. */
const RELATIONS = `
  select c.oid, c.relkind, c.relpersistence, n.nspname,
    '"' || replace(n.nspname, '"', '""') || '"."' || replace(c.relname, '"', '""') || '"' collate "C" as name
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')`;

export async function tableNames(sql: Sql): Promise<string[]> {
  const rows = await sql<{ name: string }>(
    `select name from (${RELATIONS}) r where relkind = 'r' order by 1`,
  );
  return rows.map(({ name }) => name);
}

/** The sequences behind the serial (`a`) and identity (`i`) columns of the table `t`. */
const OWNED_SEQUENCES = `
  select d.refobjsubid as attnum, d.deptype, s.seqrelid::regclass as name, format_type(s.seqtypid, null) as type,
    format('increment %s minvalue %s maxvalue %s start %s cache %s %s cycle', s.seqincrement, s.seqmin, s.seqmax,
      s.seqstart, s.seqcache, case when not s.seqcycle then 'no' end) as options
  from pg_depend d join pg_sequence s on s.seqrelid = d.objid
  where d.classid = 'pg_class'::regclass and d.refclassid = 'pg_class'::regclass and d.refobjid = t.oid`;

const COLUMN_DEFINITIONS = `
  select string_agg(concat_ws(' ', quote_ident(a.attname), format_type(a.atttypid, a.atttypmod),
    (select 'collate ' || a.attcollation::regcollation from pg_type
     where oid = a.atttypid and typcollation <> a.attcollation),
    case
      when a.attidentity <> '' then format('generated %s as identity (sequence name %s %s)',
        case a.attidentity when 'a' then 'always' else 'by default' end, s.name, s.options)
      when a.attgenerated <> '' then format('generated always as (%s) stored', pg_get_expr(d.adbin, t.oid))
      else 'default ' || pg_get_expr(d.adbin, t.oid)
    end,
    case when a.attnotnull then 'not null' end), ', ' order by a.attnum)
  from pg_attribute a
    left join pg_attrdef d on d.adrelid = t.oid and d.adnum = a.attnum
    left join (${OWNED_SEQUENCES}) s on s.attnum = a.attnum and s.deptype = 'i'
  where a.attrelid = t.oid and a.attnum > 0 and not a.attisdropped`;

const TABLES = `
  select t.name,
    array(
      select json_build_object('name', quote_ident(attname), 'computed', attgenerated <> '') from pg_attribute
      where attrelid = t.oid and attnum > 0 and not attisdropped order by attnum
    ) as columns,
    format('create schema if not exists %I', t.nspname)
      || array(
        select format('create sequence %s as %s %s', s.name, s.type, s.options)
        from (${OWNED_SEQUENCES}) s where s.deptype = 'a' order by s.attnum)
      || format('create %s table %s (%s)', case t.relpersistence when 'u' then 'unlogged' end, t.name,
        (${COLUMN_DEFINITIONS})) as create,
    array(
        select format('alter sequence %s owned by %s.%I', s.name, t.name, a.attname)
        from (${OWNED_SEQUENCES}) s join pg_attribute a on a.attrelid = t.oid and a.attnum = s.attnum
        where s.deptype = 'a' order by s.attnum)
      || array(
        select format('alter table %s add constraint %I %s', t.name, conname, pg_get_constraintdef(oid))
        from pg_constraint where conrelid = t.oid and contype in ('p', 'u', 'c', 'x') order by conname)
      || array(
        select pg_get_indexdef(indexrelid) collate "C" from pg_index
        where indrelid = t.oid and not exists (
          select from pg_constraint where conindid = indexrelid and contype in ('p', 'u', 'x'))
        order by 1) as finish,
    array(
      select json_build_object('name', quote_ident(conname), 'definition', pg_get_constraintdef(oid))
      from pg_constraint where conrelid = t.oid and contype = 'f' order by conname
    ) as "foreignKeys"
  from (${RELATIONS}) t where t.relkind = 'r' order by t.name`;

/** Describes every table. Call it inside `withPortableText`. */
export function readTables(sql: Sql): Promise<Table[]> {
  return sql<Table>(TABLES);
}

/** Every sequence's value. Sequences stand outside the snapshot, so read later, each is past every value in it. */
export async function readSequences(sql: Sql): Promise<Sequence[]> {
  const names = await sql<{ name: string }>(
    `select name from (${RELATIONS}) r where relkind = 'S' order by 1`,
  );
  const sequences: Sequence[] = [];
  for (const { name } of names) {
    const state = `select $1::text as name, last_value::text as value, is_called as used from ${name}`;
    sequences.push(...(await sql<Sequence>(state, [name])));
  }
  return sequences;
}
