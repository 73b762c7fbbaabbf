// What a customer asks for that the business does not have.
import { escapeMarkdown } from '../../sdk/markdown.js';
import { FIRST_NAMES } from '../language/first-names.js';
import { isKnown } from '../language/spelling.js';
import { fold } from '../text.js';
import type { Desk } from './desk.js';
import type { Heard } from './hear.js';
import { namesATreatment } from './synonyms.js';

const MAX_NAMED = 15;
const WITH_SOMEONE = /\b(?:con|with|w|see) (?:(?:el|la|the) )?(?:(dra?|doc|doctora?)\.? )?(\p{L}{3,30})/giu;
const SURNAME =
  /^(?:[a-z]{2,}ez|garcia|ruiz|diaz|torres|flores|romero|moreno|castro|ortiz|silva|sosa|smith|jones|brown|johnson|williams|miller|patel)$/;
/** Names that are also what people come with: "con dolores", "con acidez". They need a capital. */
const ALSO_A_WORD = /^(?:[a-z]+[ai]dez|dolores|luz|sol|paz|bill|mark|max)$/;

const namesOf = (list: { name: string }[]): string =>
  escapeMarkdown(
    list
      .slice(0, MAX_NAMED)
      .map(({ name }) => name)
      .join(', '),
  );

/** The person in "con López" or "with Dr Okafor". Without a title, only a frequent name counts: "con dolor" is nobody. */
export function professionalIn(text: string): string | undefined {
  for (const [, title = '', name = ''] of text.matchAll(WITH_SOMEONE)) {
    const plain = fold(name).whole;
    const capitalised = /^\p{Lu}\p{Ll}/u.test(name);
    const titled = /^dra?$/i.test(title) || (title && capitalised);
    const frequent =
      (FIRST_NAMES.has(plain) || SURNAME.test(plain)) && (capitalised || !ALSO_A_WORD.test(plain));
    if (!isKnown(plain) && (titled || frequent)) return name.charAt(0).toUpperCase() + name.slice(1);
  }
  return undefined;
}

/** Whether a message names a well-known service, and none of the business's. "Me duele el empaste" asks for none. */
export function lacksService(heard: Heard): boolean {
  return heard.services.length === 0 && !heard.has('needsALook') && namesATreatment(fold(heard.text).whole);
}

/** Says which services there are. False if the business lists none. */
export async function sayServices(desk: Desk): Promise<boolean> {
  const { services } = await desk.catalogue();
  if (services.length > 0) desk.say('no_such_service', { services: namesOf(services) });
  return services.length > 0;
}

export async function sayResources(desk: Desk, name: string): Promise<void> {
  const { resources } = await desk.catalogue();
  if (resources.length > 0) desk.say('no_such_resource', { name, resources: namesOf(resources) });
}
