import { type Command, InvalidArgumentError } from 'commander';
import { codeOf } from '../../platform/errors.js';
import { Api } from './api.js';
import { Failure, report } from './failure.js';
import { findServer } from './find-server.js';
import { jsonText, progress, say, table } from './output.js';

interface CommonFlags {
  url?: string;
  tenant?: string;
  json?: boolean;
}

/** What a command's work is given. */
export interface Context<Flags> {
  api: Api;
  flags: Flags & CommonFlags;
  /** Prints the value with `--json`, and the text for people without it. */
  show(value: unknown, text: string): void;
  /** As `show`, with a table of the rows as the text. */
  showTable<Row>(...rowsAndCells: Parameters<typeof table<Row>>): void;
}

export function addCommonOptions(command: Command): Command {
  return command
    .option('--tenant <slug>', 'the tenant that the admin token acts on (or TURNO_TENANT)')
    .option('--url <url>', "the server's address (or TURNO_URL)")
    .option('--json', 'print JSON, for scripts');
}

/** Adds a command, with examples in its help. `usage` is its name and its arguments. */
export function subcommand(
  parent: Command,
  usage: string,
  description: string,
  examples: string[] = [],
): Command {
  const command = parent.command(usage).description(description);
  const lines = examples.map((example) => `  $ ${example}`);
  return lines.length > 0 ? command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`) : command;
}

/** Sets a command's action. It adds the common options, finds the server, and reports a `Failure` that `work` throws. */
export function handle<Flags = object>(
  command: Command,
  work: (context: Context<Flags>, ...args: string[]) => Promise<void>,
): void {
  addCommonOptions(command).action(async () => {
    const flags = command.optsWithGlobals<Flags & CommonFlags>();
    const show = (value: unknown, text: string): void =>
      flags.json ? console.log(jsonText(value)) : say(text);
    const showTable: Context<Flags>['showTable'] = (rows, ...rest) => show(rows, table(rows, ...rest));
    process.stdout.on('error', (error) => {
      // The reader, such as `head`, has all that it wants.
      if (codeOf(error) === 'EPIPE') process.exit();
      throw error;
    });
    try {
      // An unset variable in a script must not turn a command on the default tenant, or on a whole list.
      if ([flags.tenant, ...command.args].includes('')) throw new Failure('usage', 'An argument is empty.');
      const server = findServer(process.env, process.cwd(), flags.url);
      const api = new Api(server, flags.tenant ?? (process.env.TURNO_TENANT || undefined));
      await work({ api, flags, show, showTable }, ...command.args);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      progress('');
      report(error, Boolean(flags.json));
    }
  });
}

/** Parses an option's value as a whole number. */
export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

/** Collects the values of an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A query string of the values that were given. A list repeats its name. */
export function queryOf(values: Record<string, string | string[] | undefined>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value ?? []].flat().map((one): [string, string] => [name, one]),
  );
  return `?${new URLSearchParams(pairs)}`;
}
