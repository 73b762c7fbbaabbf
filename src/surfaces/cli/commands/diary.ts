import { type Command, InvalidArgumentError } from 'commander';
import { handle, repeated, subcommand, wholeNumber } from '../command.js';
import { PAGE_INFO } from '../graphql.js';

const SERVICE = 'id name minutes bufferMinutes price aliases resources { name }';
const CLOSURE = 'id from to note hours { from to } wholeBusiness resources { name }';

const namesOf = (resources: { name: string }[]): string => resources.map(({ name }) => name).join(', ');

function amount(text: string): number {
  if (/^\d{1,12}(\.\d{1,2})?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number such as 45 or 45.50.');
}

/** The commands that set the diary up. */
export function addDiaryCommands(program: Command): void {
  addServiceCommands(
    subcommand(program, 'services', 'Keep the services that customers book.', ['turno services list']),
  );
  addClosureCommands(subcommand(program, 'closures', 'Keep the days off.', ['turno closures list']));
}

function addServiceCommands(services: Command): void {
  handle(
    subcommand(services, 'list', 'List the services.', ['turno services list']),
    async ({ api, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String) { result: services(first: $first, after: $after) { nodes { ${SERVICE} } ${PAGE_INFO} } }`,
        {},
      );
      showTable(
        rows,
        ({ name, minutes, buffer_minutes: buffer, price, resources }) => ({
          name,
          minutes,
          buffer,
          price,
          only: namesOf(resources),
        }),
        'There are no services.',
      );
    },
  );

  handle<{ minutes: number; buffer?: number; price?: number; alias?: string[]; resource?: string[] }>(
    subcommand(services, 'add <name>', 'Add a service.', [
      'turno services add Implante --minutes 90 --buffer 15 --resource lopez',
    ])
      .requiredOption('--minutes <number>', 'how long it takes', wholeNumber)
      .option('--buffer <number>', 'minutes kept free after it', wholeNumber)
      .option('--price <number>', 'what it costs', amount)
      .option('--alias <name>', 'another name that customers use; repeat for more', repeated)
      .option('--resource <name>', 'who gives it, if not all; repeat for more', repeated),
    async ({ api, flags: { minutes, buffer, price, alias, resource }, show }, name) => {
      const service = await api.graphql(
        `mutation ($input: ServiceInput!) { result: createService(input: $input) { ${SERVICE} } }`,
        { input: { name, minutes, bufferMinutes: buffer, price, aliases: alias, resources: resource } },
      );
      show(service, `Added ${service.name}.`);
    },
  );

  handle(
    subcommand(services, 'delete <service>', 'Delete a service. Its bookings stay.', [
      'turno services delete Implante',
    ]),
    async ({ api, show }, name) => {
      const id = await api.graphql(`mutation ($name: ID!) { result: deleteService(service: $name) }`, {
        name,
      });
      show({ id }, `Deleted ${name}.`);
    },
  );
}

function addClosureCommands(closures: Command): void {
  handle(
    subcommand(closures, 'list', 'List the days off to come.', ['turno closures list']),
    async ({ api, showTable }) => {
      showTable(
        await api.graphql(`query { result: closures { ${CLOSURE} } }`),
        ({ id, from, to, hours, whole_business, resources, note }) => ({
          id,
          from,
          to,
          open: hours.map((open) => `${open.from}-${open.to}`).join(', '),
          who: whole_business ? 'everyone' : namesOf(resources),
          note,
        }),
        'There are no closures to come.',
      );
    },
  );

  handle<{ to?: string; note?: string; resource?: string[]; keepBookings?: boolean }>(
    subcommand(closures, 'add <date>', 'Close the business, or give some resources days off.', [
      'turno closures add 2027-12-24 --to 2027-12-26 --note Navidad',
    ])
      .option('--to <date>', 'the last day')
      .option('--note <text>', 'why, for staff')
      .option('--resource <name>', 'who is off, if not everyone; repeat for more', repeated)
      .option('--keep-bookings', 'go on although there are bookings on those days'),
    async ({ api, flags: { to, note, resource, keepBookings }, show }, from) => {
      const closure = await api.graphql(
        `mutation ($input: ClosureInput!, $keepBookings: Boolean) { result: addClosure(input: $input, keepBookings: $keepBookings) { ${CLOSURE} } }`,
        { input: { from, to, note, resources: resource }, keepBookings },
      );
      show(closure, `Closed from ${closure.from} to ${closure.to}.`);
    },
  );

  handle(
    subcommand(closures, 'remove <closure>', 'Open those days again.', ['turno closures remove $CLOSURE_ID']),
    async ({ api, show }, closure) => {
      const id = await api.graphql(`mutation ($closure: ID!) { result: removeClosure(closure: $closure) }`, {
        closure,
      });
      show({ id }, 'Those days are open again.');
    },
  );
}
