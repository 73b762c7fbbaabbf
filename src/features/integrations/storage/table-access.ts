import { z } from 'zod';
import { isUniqueViolation } from '../../../platform/database-errors.js';
import { codeOf, invalidInput, messageOf } from '../../../platform/errors.js';
import { IntegrationError } from '../../../sdk/integration.js';
import { issueAt } from '../../../sdk/problem.js';
import { storableJson } from '../../../sdk/storable.js';
import { OWN_NAME } from './allow-list.js';
import { qualified, quoted, type Sql } from './tables.js';

const MAX_ROW_LENGTH = 1_000_000;
const OPERATORS: Record<string, string> = { ne: 'is distinct from', gt: '>', gte: '>=', lt: '<', lte: '<=' };

const column = z.string().min(1).max(63);
const value = z.union([z.string(), z.number(), z.boolean(), z.date()]);
const comparison = z.union([
  z.partialRecord(z.enum(['gt', 'gte', 'lt', 'lte']), value.nonoptional()),
  z.strictObject({ ne: value.nullable() }),
  z.strictObject({ in: z.array(value).max(1000) }),
]);
const where = z.record(
  column,
  z.union(
    [value, z.null(), comparison.refine((tests) => Object.keys(tests).length > 0)],
    'must be a value, null, or a comparison such as { gt: 1 }',
  ),
);
const row = z.record(column, z.unknown());
const table = z.string().regex(OWN_NAME, 'must be the name that a migration gave a table');

const tableRequest = z.discriminatedUnion('operation', [
  z.object({ operation: z.literal('insert'), table, row }),
  z.object({ operation: z.literal('update'), table, where, row }),
  z.object({ operation: z.literal('delete'), table, where }),
  z.object({
    operation: z.literal('find'),
    table,
    where,
    options: z.strictObject({
      orderBy: z.record(column, z.enum(['asc', 'desc'])).default({}),
      limit: z.int().min(0).max(1000).default(100),
      offset: z.int().min(0).default(0),
    }),
  }),
]);

/** Answers `ctx.table(name)`. The prefix comes from the host, so no request can name another's table. */
export async function runTableRequest(sql: Sql, prefix: string, given: unknown): Promise<unknown> {
  // Not `parseInput`, which drops undefined values: in a filter that would widen a delete.
  const { data: request, error } = tableRequest.safeParse(given);
  if (!request) {
    throw invalidInput(
      error.issues.map(({ path, message }) => issueAt(z.core.toDotPath(path), 'bad_table_request', message)),
    );
  }
  try {
    return await run(sql, qualified(prefix + request.table), request);
  } catch (error) {
    if (codeOf(error) === '42P01') throw new Error(`This integration has no table "${request.table}"`);
    const message = messageOf(error).replaceAll(prefix, '');
    throw isUniqueViolation(error) ? new IntegrationError(message, { statusCode: 409 }) : new Error(message);
  }
}

async function run(sql: Sql, name: string, request: z.infer<typeof tableRequest>): Promise<unknown> {
  const values: unknown[] = [];
  const bind = (item: unknown): string => `$${values.push(storableJson(item))}`;
  const answers = async (text: string): Promise<unknown[]> =>
    (await sql.query<{ answer: unknown }>(text, values)).map(({ answer }) => answer);
  const counted = async (text: string): Promise<unknown> =>
    (await answers(`with done as (${text} returning 1) select count(*)::int as answer from done`))[0];

  /** PostgreSQL reads each JSON value as its column's type, arrays and `jsonb` included. */
  const typed = (fields: Record<string, unknown>): { columns: string; select: string } => {
    const present = Object.entries(fields).filter(([, item]) => item !== undefined);
    if (present.length === 0) throw new Error('The row has no columns');
    const json = JSON.stringify(storableJson(fields));
    if (json.length > MAX_ROW_LENGTH) throw new Error('The row is over 1 MB');
    const columns = present.map(([key]) => quoted(key)).join(', ');
    return { columns, select: `select ${columns} from jsonb_populate_record(null::${name}, ${bind(json)})` };
  };

  switch (request.operation) {
    case 'insert': {
      const { columns, select } = typed(request.row);
      const text = `insert into ${name} as stored (${columns}) ${select} returning to_jsonb(stored.*) as answer`;
      return (await answers(text))[0];
    }
    case 'update': {
      const { columns, select } = typed(request.row);
      return counted(`update ${name} set (${columns}) = (${select}) where ${condition(request.where, bind)}`);
    }
    case 'delete':
      return counted(`delete from ${name} where ${condition(request.where, bind)}`);
    case 'find': {
      const { orderBy, limit, offset } = request.options;
      const order = Object.entries(orderBy).map(([key, direction]) => `stored.${quoted(key)} ${direction}`);
      return answers(
        `select to_jsonb(stored.*) as answer from ${name} stored where ${condition(request.where, bind)}
         ${order.length > 0 ? `order by ${order.join(', ')}` : ''} limit ${bind(limit)} offset ${bind(offset)}`,
      );
    }
  }
}

function condition(filter: z.infer<typeof where>, bind: (item: unknown) => string): string {
  const terms = Object.entries(filter).flatMap(([key, test]) => {
    if (test === null) return `${quoted(key)} is null`;
    if (typeof test !== 'object' || test instanceof Date) return `${quoted(key)} = ${bind(test)}`;
    return Object.entries(test).map(([operator, item]) =>
      operator === 'in'
        ? `${quoted(key)} = any(${bind(item)})`
        : `${quoted(key)} ${OPERATORS[operator]} ${bind(item)}`,
    );
  });
  return terms.join(' and ') || 'true';
}
