import type { Command } from 'commander';
import type { EntityJson, RecordJson } from '../../../features/records/json.js';
import type { Api } from '../api.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { type Like, PAGE_INFO } from '../graphql.js';
import { type FileFlags, importCsv, withFileFlags } from '../import-csv.js';
import { writeOutput } from '../input.js';
import { note } from '../output.js';

interface ImportFlags extends FileFlags {
  decimal?: string;
  dateOrder?: string;
  earliestYear?: string;
  timezone?: string;
  rules: boolean;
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
      .option('--search <words>', 'that must each be in some text of the record')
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

  handle<ImportFlags>(
    withFileFlags(
      subcommand(
        records,
        'import <entity> <file>',
        'Import a CSV file; - is standard input. With any fault, nothing is saved.',
        [
          'turno records import patients patients.csv',
          'turno records import products stock.csv --decimal comma --encoding windows-1252 --ignore Notes',
        ],
      ),
    )
      .option('--decimal <mark>', 'point or comma')
      .option('--date-order <order>', 'dmy or mdy, for a date such as 01/02/2027')
      .option('--earliest-year <year>', 'for years of two digits')
      .option('--timezone <zone>', 'of times that have no offset')
      .option('--no-rules', 'set off no business rules'),
    async ({ api, flags, show }, entity, file) => {
      const path = `${await entityPath(api, entity)}/import`;
      const options = {
        decimal: flags.decimal,
        date_order: flags.dateOrder,
        earliest_year: flags.earliestYear,
        timezone: flags.timezone,
        run_rules: String(flags.rules),
      };
      show(...(await importCsv(api, { path, file }, flags, options)));
    },
  );

  handle<{ output?: string }>(
    subcommand(records, 'export <entity>', "Write an entity's records as CSV that import takes.", [
      'turno records export patients -o patients.csv',
    ]).option('-o, --output <file>', 'a file, in place of standard output'),
    async ({ api, flags }, entity) => {
      writeOutput(flags.output, await api.send('GET', `${await entityPath(api, entity)}/export`));
      if (flags.output) note(`Wrote ${flags.output}.`);
    },
  );
}
