import { hasSqlDetails, type ParseResult, parse } from 'libpg-query';
import { messageOf } from '../../../platform/errors.js';
import { OWN_NAME, type Survey, surveyStatement } from './allow-list.js';

const MAX_BYTES = 1_000_000;
const TRIAL_PREFIX = 'trial_';
const TOKENS =
  /--[^\n]*|\/\*.*?\*\/|e'(?:[^'\\]|\\.|'')*'|'[^']*'|\$(\w*)\$.*?\$\1\$|"(?:[^"]|"")*"|[\w\x80-\xff$]+|\S/gis;

interface Token {
  text: string;
  at: number;
}

/**
 * Checks a migration, and cuts each statement where a prefix belongs, so that `pieces.join(prefix)` is what runs.
 * `tables` holds those that earlier migrations made, and is brought up to date.
 */
export async function prepareStatements(sql: string, tables: Set<string>): Promise<string[][]> {
  const bytes = Buffer.from(sql);
  if (bytes.length > MAX_BYTES) throw new Error('is over 1 MB. Split it');
  const lineAfter = (text: string): number => text.split('\n').length;
  const { stmts = [] }: ParseResult = await parse(`${sql}\n;`).catch((error: unknown) => {
    const position = hasSqlDetails(error) ? error.sqlDetails.cursorPosition : 0;
    throw new Error(`line ${lineAfter(sql.slice(0, position))}: ${messageOf(error)}`);
  });

  const statements: string[][] = [];
  for (const { stmt = {}, stmt_location: start = 0, stmt_len: length = 0 } of stmts) {
    // The parser counts bytes, and Latin-1 has one character for each.
    const tokens = [...bytes.toString('latin1', start, start + length).matchAll(TOKENS)]
      .filter(([text]) => !/^(--|\/\*)/.test(text))
      .map(({ 0: text, index }): Token => ({ text: text.toLowerCase(), at: start + index }));
    try {
      const survey = surveyStatement(stmt);
      followTables(survey, tables);
      const cuts = [start, ...prefixPlaces(survey, tokens), start + length];
      const pieces = cuts.slice(1).map((end, index) => bytes.toString('utf8', cuts[index], end));
      await confirmPrefixed(survey, pieces);
      statements.push(pieces);
    } catch (error) {
      throw new Error(`line ${lineAfter(bytes.toString('utf8', 0, tokens[0]?.at))}: ${messageOf(error)}`);
    }
  }
  return statements;
}

const namesOf = ({ tables, unplaced }: Survey): string[] => [...tables.map(({ name }) => name), ...unplaced];

function followTables(survey: Survey, tables: Set<string>): void {
  const odd = namesOf(survey).find((name) => !OWN_NAME.test(name));
  if (odd !== undefined)
    throw new Error(`the name "${odd}" must be at most 40 lower-case letters, digits and _`);

  const [subject] = survey.tables;
  if (survey.kind === 'CreateStmt' && subject) tables.add(subject.name);
  const foreign = survey.tables.find(({ name }) => !tables.has(name));
  if (foreign) throw new Error(`"${foreign.name}" is not a table that this integration's migrations made`);

  if (survey.drops) for (const name of survey.unplaced) tables.delete(name);
  if (survey.renamesTable && subject) {
    tables.delete(subject.name);
    for (const name of survey.unplaced) tables.add(name);
  }
}

function prefixPlaces(survey: Survey, tokens: Token[]): number[] {
  const unaliased = new Set(survey.tables.filter(({ aliased }) => !aliased).map(({ name }) => name));
  const placed = [...survey.tables, ...survey.qualifiers.filter(({ name }) => unaliased.has(name))];
  const locations = new Set(placed.map(({ location }) => location));
  const textAt = (index: number): string | undefined => tokens[index]?.text;

  const standsForUnplaced = (index: number): boolean => {
    const before = textAt(index - 1) === 'exists' && textAt(index - 2) === 'if' ? index - 3 : index - 1;
    if (survey.kind === 'DropStmt') return before === 1 || textAt(before) === ',';
    if (survey.kind === 'IndexStmt') return textAt(index + 1) === 'on';
    return survey.renamesTable ? index === tokens.length - 1 : textAt(before) === 'constraint';
  };
  return tokens
    .filter(
      ({ text, at }, index) =>
        locations.has(at) || (survey.unplaced.includes(text.replaceAll('"', '')) && standsForUnplaced(index)),
    )
    .map(({ text, at }) => (text.startsWith('"') ? at + 1 : at));
}

/** The tokens above are only a guess at where names stand. The parser has the last word on what will run. */
async function confirmPrefixed(survey: Survey, pieces: string[]): Promise<void> {
  const { stmts = [] }: ParseResult = await parse(pieces.join(TRIAL_PREFIX)).catch(() => ({}));
  const found = stmts.map(({ stmt = {} }) => namesOf(surveyStatement(stmt)));
  const wanted = [namesOf(survey).map((name) => TRIAL_PREFIX + name)];
  if (JSON.stringify(found) !== JSON.stringify(wanted)) {
    throw new Error('its names cannot be prefixed. Write them plainly, with no escapes or nested comments');
  }
}
