// Finds the customer's name where the reader alone does not.
import { FIRST_NAMES } from '../language/first-names.js';
import { respell } from '../language/respell.js';
import { fold } from '../text.js';
import { afterCorrection, splitClause } from './cues.js';
import type { Desk } from './desk.js';
import { goalOf } from './goal.js';
import { type Heard, hasDetails, hasTimes, readText } from './hear.js';
import type { Question, Task } from './state.js';

/** Reads the message again for the customer's name, which may share a word with a doctor's, or come unasked. */
export async function withName(desk: Desk, task: Task, { about }: Question, heard: Heard): Promise<Heard> {
  if (about === 'name' && !heard.button) {
    const asks =
      hasTimes(heard) || heard.question || heard.has('with') || goalOf(heard) || heard.leans === 'no';
    const rereads = heard.name ? heard.has('corrects') : !asks;
    const nameOf = async (text?: string) => (text ? (await readText(desk, text, 'name')).name : null);
    const [first, second] = (task.goal === 'book' && twoNames(heard.text)) || [];
    const one = await nameOf(first);
    if (one) task.further = `${task.further ?? ''}, a nombre de ${second}`;
    const name =
      one ||
      (await nameOf(nameInParts(heard.text))) ||
      (rereads && (await nameOf(nameIn(heard.text)))) ||
      heard.name ||
      // "El mío? Pedro Díaz" has it after something else.
      (await nameOf(closingName(heard.text)));
    if (name)
      return {
        ...heard,
        name: nameAsWritten({ ...heard, name }) ?? name,
        resources: heard.has('with') ? heard.resources : [],
      };
  }
  const respelled =
    task.name &&
    !heard.name?.includes(' ') &&
    !hasDetails({ ...heard, name: null }) &&
    respell(task.name, heard.text);
  if (respelled) return { ...heard, name: respelled };
  const isBare = /^\p{Lu}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+){1,3}$/u.test(heard.text.trim());
  if (task.goal !== 'book' || !isBare || hasDetails(heard) || heard.wants.length > 0 || heard.leans)
    return heard;
  return { ...heard, name: (await readText(desk, heard.text, 'name')).name };
}

/** "Pérez, J. Ana" and "my name is Im Yoona" are kept whole, where the reader takes a part. */
function nameAsWritten({ name, text, wants }: Heard): string | undefined {
  if (!name || wants.length > 0) return undefined;
  const [, lead, written = ''] =
    /^(.*(?:name is|me llamo|nombre es) )?((?:\p{Lu}[\p{L}'’.-]*,? ){1,4}\p{Lu}[\p{L}'’-]+)$/u.exec(
      text.trim(),
    ) ?? [];
  return (lead ? written.endsWith(name) : written.startsWith(`${name},`)) && !/perd[oó]n/i.test(written)
    ? written
    : undefined;
}

/** The name that ends a request, as in "Monday at 9 please, Tom Reed", unless it may be a resource's or a parent's. */
export async function signature(
  desk: Desk,
  { text, resources, stranger, whose }: Heard,
): Promise<string | null> {
  const closing = /[,.\n] *(\p{Lu}\p{L}+(?: \p{Lu}\p{L}+){1,3})[ .!]*$/u.exec(text)?.[1];
  if (!closing || !startsWithFirstName(closing) || resources.length > 0 || stranger || whose === 'other')
    return null;
  return (await readText(desk, closing, 'name')).name;
}

/** The two parts of "Hannah Price. Is there parking?", if the first is a name. */
export async function nameAndQuestion(desk: Desk, { text }: Heard): Promise<[Heard, Heard] | undefined> {
  const [first, rest] = splitClause(text) ?? [];
  if (!first || !rest || !closingName(first)) return undefined;
  const named = await readText(desk, first);
  return named.name ? [named, await readText(desk, rest, null)] : undefined;
}

/** "Apellido Gómez, nombre Luis" as "Luis Gómez". */
function nameInParts(text: string): string | undefined {
  const last = /\b(?:apellido|last name|surname)(?: es| is|:)? (\p{L}+)/iu.exec(text)?.[1];
  const first = /\b(?:nombre|first name)(?: es| is|:)? (?!y |and )(\p{L}+)/iu.exec(text)?.[1];
  return first && last && `${first} ${last}`;
}

function startsWithFirstName(name: string): boolean {
  return FIRST_NAMES.has(fold(name.split(' ')[0] ?? '').whole);
}

/** "Hugo y Lucía Martín" as two names, which share the surname if the first has none. */
function twoNames(text: string): [string, string] | undefined {
  const [, first, second = ''] =
    /^(\p{L}+(?: \p{L}+){0,2}),? (?:y|e|and|&) (?:m[iy] \p{L}+ )?(\p{L}+(?: \p{L}+){0,3})\W*$/iu.exec(
      text.trim(),
    ) ?? [];
  if (!first || !startsWithFirstName(second)) return undefined;
  return [first.includes(' ') ? first : [first, ...second.split(' ').slice(1)].join(' '), second];
}

/** The last clause of a message, if it is two words or more that begin with a frequent first name or have capitals. */
function closingName(text: string): string | undefined {
  const clause = text.split(/[,.;:?!\n]+/).findLast((part) => part.trim()) ?? '';
  const name = clause.trim().replace(/^(?:s?he(?:['’]?s| is)|ella es|[eé]l es) /i, '');
  const [, second] = name.split(' ');
  return second && (startsWithFirstName(name) || /^\p{Lu}/u.test(second)) ? name : undefined;
}

/** The name in an answer that has more to it: the last run of capitalised words, or else the words before a pause. */
function nameIn(text: string): string {
  const corrected = afterCorrection(text);
  const runs = corrected.match(/\p{Lu}[\p{L}'’-]+(?: (?:(?:de|del|la|los|van|von) )*\p{Lu}[\p{L}'’-]+)+/gu);
  return (
    runs?.at(-1) ??
    corrected.replace(/^[\s,.]+/, '').split(/[,.;(]| (?:para|con|por|at|for|with) /)[0] ??
    text
  );
}
