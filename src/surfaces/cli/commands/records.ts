import type { Command } from 'commander';
import type { EntityJson, RecordJson } from '../../../features/records/json.js';
import type { Api } from '../api.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { type Like, PAGE_INFO } from '../graphql.js';
import {
  type ExportFlags,
  exportFile,
  type FileFlags,
  importFile,
  withExportFlags,
  withFileFlags,
} from '../spreadsheets.js';

interface ImportFlags extends FileFlags {
  key?: string;
  decimal?: string;
  dateOrder?: string;
  earliestYear?: string;
  timezone?: string;
}

function withNotationFlags(command: Command): Command {
  return command
    .option('--decimal <mark>', 'point or comma')
    .option('--date-order <order>', 'dmy or mdy, for a date such as 01/02/2027')
    .option('--earliest-year <year>', 'for years of two digits')
    .option('--timezone <zone>', 'of times that have no offset');
}

function optionsOf({
  key,
  decimal,
  dateOrder,
  earliestYear,
  timezone,
}: ImportFlags): Record<string, string | undefined> {
  return { key, decimal, date_order: dateOrder, earliest_year: earliestYear, timezone };
}

const entityPath = (api: Api, entity: string): Promise<string> =>
  api.tenantPath(`/entities/${encodeURIComponent(entity)}`);

export function addRecordCommands(program: Command): void {
  const records = subcommand(program, 'records', "Import, export and list the business's records.", [
    'turno records import patients patients.csv',
  ]);

  handle(
    subcommand(records, 'entities', 'List the entities, with their fields.', ['turno records entities']),
    async ({ api, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String) {
        result: entities(first: $first, after: $after) {
          nodes { id slug name description access customersMayWrite source
            fields { key type label description required unique staffOnly default options entity } } ${PAGE_INFO} } }`,
      );
      showTable(
        rows satisfies Like<EntityJson>[],
        ({ slug, name, access, fields }) => ({
          slug,
          name,
          access,
          fields: fields.map(({ key }) => key).join(', '),
        }),
        'There are no entities.',
      );
    },
  );

  handle<{ search?: string; limit: number }>(
    subcommand(records, 'list <entity>', "List an entity's records, newest first.", [
      'turno records list patients --search garcia',
    ])
      .option('--search <words>', "that must each be in a text, a number, a date or a related record's name")
      .option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags: { search, limit }, showTable }, entity) => {
      const nodes = await api.list(
        `query ($entity: ID!, $search: String, $first: Int, $after: String) {
          result: records(entity: $entity, search: $search, first: $first, after: $after) {
            nodes { id data contact { id } createdAt updatedAt } ${PAGE_INFO} } }`,
        { entity, search, first: limit },
      );
      const rows: Like<RecordJson>[] = nodes.map(({ contact, ...row }) => ({
        ...row,
        contact_id: contact?.id ?? null,
      }));
      showTable(rows, ({ id, data }) => ({ id, ...Object(data) }), 'There are no records.');
    },
  );

  const importCommand = subcommand(
    records,
    'import <entity> <file>',
    'Import a CSV or .xlsx file; - is standard input. With any fault, nothing is saved.',
    [
      'turno records import patients patients.csv',
      'turno records import products prices.xlsx --key sku --preview',
      'turno records import products stock.csv --decimal comma --encoding windows-1252 --ignore Notes',
    ],
  );
  handle<ImportFlags & { rules: boolean }>(
    withNotationFlags(withFileFlags(importCommand))
      .option('--key <field>', 'a unique field; a row changes the record that has its value there')
      .option('--no-rules', 'set off no business rules'),
    async ({ api, flags, show }, entity, file) => {
      const path = `${await entityPath(api, entity)}/import`;
      show(
        ...(await importFile(api, { path, file }, flags, {
          ...optionsOf(flags),
          run_rules: String(flags.rules),
        })),
      );
    },
  );

  const tableCommand = subcommand(
    records,
    'from-file <name> <file>',
    'Make a new entity of a CSV or .xlsx file, with a field for each column.',
    ['turno records from-file products prices.xlsx --access shared --key sku'],
  );
  handle<ImportFlags & { access: string }>(
    withNotationFlags(withFileFlags(tableCommand, 'such as CP:text, to give that column that type'))
      .requiredOption(
        '--access <who>',
        'shared shows the records to every customer, and customer to staff and their owner',
      )
      .option('--key <header>', 'a column that is to be unique, so that later imports can update by it'),
    async ({ api, flags, show }, name, file) => {
      const path = await api.tenantPath('/entities/import');
      show(
        ...(await importFile(api, { path, file }, flags, {
          ...optionsOf(flags),
          name,
          access: flags.access,
        })),
      );
    },
  );

  handle<ExportFlags>(
    withExportFlags(
      subcommand(
        records,
        'export <entity>',
        "Write an entity's records as a CSV or .xlsx file that import takes.",
        ['turno records export patients -o patients.csv', 'turno records export products -o products.xlsx'],
      ),
    ),
    async ({ api, flags }, entity) => exportFile(api, `${await entityPath(api, entity)}/export`, flags),
  );
}
