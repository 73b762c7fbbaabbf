import { createReadStream, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { codeOf, messageOf } from '../../platform/errors.js';
import { readAtMost } from '../../sdk/download.js';
import { Failure } from './failure.js';
import { note, plain } from './output.js';

/** The most that the server takes as a JSON body. The spaces of a file do not count there. */
const MAX_JSON_MIB = 2;
const MAX_FILE_MIB = 20;

export type JsonObject = Record<string, unknown>;

const nameOf = (file: string): string => (file === '-' ? 'Standard input' : file);

/** Reads a file, or standard input for `-`, up to the size that the server takes. */
export async function readBytes(file: string): Promise<Buffer> {
  try {
    const bytes = await readAtMost(
      file === '-' ? process.stdin : createReadStream(file),
      MAX_FILE_MIB * 2 ** 20,
    );
    if (bytes) return bytes;
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new Failure('usage', `Cannot read ${file}: ${cause}.`);
  }
  throw new Failure('too_large', `${nameOf(file)} is over ${MAX_FILE_MIB} MiB. Split it into smaller files.`);
}

async function readText(file: string): Promise<string> {
  const bytes = await readBytes(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure('invalid_input', `${nameOf(file)} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export async function readJsonFile(file: string): Promise<JsonObject> {
  return parseObject(await readText(file), nameOf(file));
}

/** Reads the object in `--data`, which is JSON itself, `@file`, or `-` for standard input. */
export async function readData(value: string | undefined): Promise<JsonObject> {
  if (value === undefined) return {};
  if (value === '-' || value.startsWith('@')) return readJsonFile(value.replace(/^@/, ''));
  if (/\.json$/i.test(value)) throw new Failure('usage', `To read a file, put @ before its name: @${value}`);
  return parseObject(value, 'The argument');
}

function parseObject(text: string, name: string): JsonObject {
  if (!text.trim()) throw new Failure('invalid_input', `${name} is empty. It must be a JSON object.`);
  let value: JsonObject | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Failure(
      'invalid_input',
      `${name} is not valid JSON${placeOf(error, text)}. JSON is UTF-8 with straight double quotes, no comments, and no comma before ] or }.`,
    );
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new Failure('invalid_input', `${name} must be one JSON object, in { }.`);
  }
  if (Buffer.byteLength(JSON.stringify(value)) <= MAX_JSON_MIB * 2 ** 20) return value;
  throw new Failure('too_large', `${name} is over ${MAX_JSON_MIB} MiB.`);
}

/** The line and column of a JSON syntax error. The parser's own message is not shown, since it can quote a secret. */
function placeOf(error: unknown, text: string): string {
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  if (position === undefined) return '';
  const lines = text.slice(0, Number(position)).split(/\r\n?|\n/);
  return ` at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Writes to the file and says so, or else to standard output. Escape codes are removed only for a terminal. */
export function writeOutput(file: string | undefined, content: string | Buffer): void {
  try {
    if (file && file !== '-') {
      writeFileSync(file, content);
      note(`Wrote ${file}.`);
    } else process.stdout.write(process.stdout.isTTY ? plain(content.toString()) : content);
  } catch (error) {
    throw new Failure('usage', `Cannot write ${file}: ${messageOf(error)}.`);
  }
}

/** What a secret is called, and the flag and environment variable that can hold it. */
export interface SecretSource {
  label: string;
  flag: string;
  variable: string;
}

/** Reads a secret from its flag, where `-` is standard input; else from its variable; else from a hidden prompt. */
export async function readSecret(
  given: string | undefined,
  { label, flag, variable }: SecretSource,
): Promise<string> {
  const { isTTY } = process.stdin;
  const known = given === '-' ? (isTTY ? undefined : await readText('-')) : (given ?? process.env[variable]);
  const secret = (known || (isTTY ? await ask(`${label}: `, { hidden: true }) : '')).trim();
  if (secret) return secret;
  throw new Failure('usage', `${label} is missing. Set ${variable}, or pipe it in with "${flag} -".`);
}

/** Asks a yes-or-no question at a terminal, and throws on no. A script, or `--yes`, is not asked. */
export async function confirm(question: string, yes: boolean | undefined): Promise<void> {
  if (yes || !process.stdin.isTTY || /^y(es)?$/i.test((await ask(`${question} [y/N] `)).trim())) return;
  throw new Failure('failed', 'Nothing was changed.');
}

async function ask(question: string, { hidden = false } = {}): Promise<string> {
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  if (hidden) process.stderr.write(question);
  lines.setPrompt(question);
  lines.prompt();
  // Ctrl-C and Ctrl-D end the lines, which is no answer.
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (hidden) process.stderr.write('\n');
  return value;
}
