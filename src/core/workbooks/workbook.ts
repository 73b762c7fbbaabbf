import { posix } from 'node:path';
import { getLocale } from 'numfmt';
import { fold } from '../../engine/text.js';
import { refusal } from '../../platform/errors.js';
import { Archive } from '../reading/archive.js';
import { readStyles } from './cells.js';
import { type RichText, RichTextReader } from './rich-text.js';
import { hasCells, MOST, readSheet, type Shared, type Sheet, tooManyCells } from './sheet.js';
import { isTrue, unescapeText, visitXml } from './xml.js';

const MAX_SHEETS = 250;
const STRING_START = /<(?:\w+:)?si\b/g;

/** A sheet of a workbook, whose content is read only when asked for. */
export interface SheetTab {
  name: string;
  hidden: boolean;
  hasCells(): Promise<boolean>;
  read(): Promise<Sheet>;
}

/**
 * The sheets of an `.xlsx` file, in the order of their tabs. Call it in a reader process. A workbook does not say
 * which separators and month names its owner sees, so `locale`, such as `es-MX`, does.
 */
export async function openWorkbook(bytes: Uint8Array, locale: string, room = MOST): Promise<SheetTab[]> {
  const archive = await Archive.open(bytes);
  const main = (await linksOf(archive, '')).find(({ type }) => type === 'officeDocument')?.path;
  const notAWorkbook = refusal(
    'invalid_input',
    'not_a_workbook',
    'The file is not an Excel workbook. Save it as .xlsx.',
  );
  if (!main?.endsWith('.xml')) throw notAWorkbook;

  const links = await linksOf(archive, main);
  const tabs: { name: string; hidden: boolean; path: string }[] = [];
  let from1904 = false;
  await visitXml(archive, main, {
    open(name, attributes, parent) {
      if (!parent && name !== 'workbook') throw notAWorkbook;
      if (name === 'workbookPr') from1904 ||= isTrue(attributes.date1904);
      if (parent !== 'sheets') return;
      const [, id] = Object.entries(attributes).find(([key]) => key.endsWith(':id')) ?? [];
      // A tab may also be a chart.
      const path = links.find((link) => link.id === id && link.type === 'worksheet')?.path;
      const hidden = (attributes.state ?? 'visible') !== 'visible';
      if (
        path &&
        tabs.push({
          name: unescapeText(attributes.name ?? '')
            .slice(0, 100)
            .toWellFormed(),
          hidden,
          path,
        }) > MAX_SHEETS
      ) {
        const text = 'The workbook has over {maximum} sheets. Copy those that you need to a new one.';
        throw refusal('too_large', 'too_many_sheets', text, { maximum: MAX_SHEETS });
      }
    },
  });
  if (new Set(tabs.map(({ path }) => path)).size < tabs.length || tabs.length === 0) throw notAWorkbook;

  const [strings, styles] = ['sharedStrings', 'styles'].map(
    (wanted) => links.find(({ type, path }) => type === wanted && archive.has(path))?.path,
  );
  const load = async (): Promise<Shared> => ({
    strings: strings ? await readStrings(archive, strings) : [],
    styles: styles ? await readStyles(archive, styles, locale) : [],
    locale,
    decimal: getLocale(locale)?.decimal ?? '.',
    from1904,
    room,
    left: { ...room },
  });
  let shared: Promise<Shared> | undefined;
  const loadOnce = (): Promise<Shared> => {
    shared ??= load();
    return shared;
  };
  return tabs.map(({ name, hidden, path }) => ({
    name,
    hidden,
    hasCells: () => hasCells(archive, path),
    read: () => readSheet(archive, path, room, loadOnce),
  }));
}

/**
 * The sheet that is `wanted`, by its name or its number among the `choices`: those that are visible and not empty.
 * With several and none wanted, it asks which.
 */
export async function chooseSheet(
  tabs: SheetTab[],
  wanted: string | undefined,
): Promise<{ tab: SheetTab; choices: string[] }> {
  const filled: SheetTab[] = [];
  for (const tab of tabs) if (!tab.hidden && (await tab.hasCells())) filled.push(tab);
  const choices = filled.map(({ name }) => name);
  const named = (name: string): SheetTab | undefined =>
    tabs.find((tab) => tab.name === name) ??
    tabs.find((tab) => fold(tab.name).whole === fold(name).whole) ??
    filled[Number(name) - 1];
  const tab = wanted ? named(wanted) : filled.length === 1 && filled[0];
  if (tab) return { tab, choices };
  if (filled.length === 0)
    throw refusal('invalid_input', 'empty_workbook', 'The workbook has nothing in its visible sheets.');
  const text = 'The workbook has these sheets: {sheets}. Say which to read, with the option sheet.';
  throw refusal('invalid_input', 'which_sheet', text, { sheets: choices });
}

/** The parts that a part refers to. The archive itself is the part `''`. */
export async function linksOf(
  archive: Archive,
  part: string,
): Promise<{ id?: string; type: string; path: string }[]> {
  const folder = posix.dirname(part);
  const list = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
  const links: { id?: string; type: string; path: string }[] = [];
  if (!archive.has(list)) return links;
  await visitXml(archive, list, {
    open(_, { Id: id, Type: type = '', Target: target }) {
      if (target && links.length < 20 * MAX_SHEETS)
        links.push({ id, type: posix.basename(type), path: posix.resolve('/', folder, target).slice(1) });
    },
  });
  return links;
}

async function readStrings(archive: Archive, path: string): Promise<RichText[]> {
  if (await archive.hasOver(MOST.cells, STRING_START, path)) throw tooManyCells();
  const strings: RichText[] = [];
  const reader = new RichTextReader();
  let characters = 0;
  await visitXml(archive, path, {
    open: (...element) => reader.open(...element),
    close(name, text, parent) {
      reader.close(name, text, parent);
      if (name === 't') characters += text.length;
      if (name === 'si') strings.push(reader.take());
      if (strings.length > MOST.cells || characters > MOST.characters) throw tooManyCells();
    },
  });
  return strings;
}
