import { z } from 'zod';
import { type Country, phoneDigits, readPhone } from '../../engine/phone.js';
import { fold } from '../../engine/text.js';
import { filledText, isEmail, languageTag, says, zodIssue } from '../../platform/input.js';
import { type Problem, problem } from '../../sdk/problem.js';

export const MAX_NAME_LENGTH = 200;
const MAX_TAGS = 50;

/** Blank is the same as null, since a form or a spreadsheet has no other way to say that there is none. */
const orNone = <Schema extends z.ZodType<unknown, string>>(schema: Schema) =>
  z
    .string()
    .trim()
    .transform((text) => text || null)
    .pipe(schema.nullable())
    .nullish();

/** Each once, whatever its case and accents, in the spelling that came first. */
export function distinctTags(tags: string[]): string[] {
  const keys = tags.map((tag) => fold(tag).whole);
  return tags.filter((_, index) => keys.indexOf(keys[index] ?? '') === index);
}

/** A CSV file separates tags with these. */
export const TAG_SEPARATOR = /[,;|\n]/;

export const tag = filledText(50).refine(
  (text) => !TAG_SEPARATOR.test(text),
  says('bad_tag', 'must be one tag, with no comma, semicolon, bar or line break'),
);

/** What staff can say of a contact. The phone is still as it was typed, since reading it takes the tenant's country. */
export const contactInput = z.strictObject({
  name: orNone(
    z
      .string()
      .max(MAX_NAME_LENGTH)
      .overwrite((name) => name.replace(/[\s\p{Cc}]+/gu, ' ')),
  ).describe('No profile name replaces it.'),
  phone: orNone(z.string().max(60)).describe("With its country code, or local to the tenant's country."),
  email: orNone(
    z
      .string()
      .max(320)
      .refine(isEmail, says('bad_email', 'is not an email address; write it like ana@example.com')),
  ),
  language: orNone(
    languageTag.overwrite((tag) => tag.replace(/^[a-z]+/i, (language) => language.toLowerCase())),
  ).describe('Such as "es". It is used where the channel tells none.'),
  tags: z.array(tag).max(MAX_TAGS).transform(distinctTags).nullish().describe('The whole list.'),
  notes: orNone(z.string().max(10_000)).describe('For staff. No customer or model sees them.'),
});
export type ContactFields = z.output<typeof contactInput>;

/** `contactInput` for a tenant of this country. Its phone comes out in E.164. */
export function contactInputIn(country: Country | null): z.ZodType<ContactFields> {
  return contactInput.transform((fields, context) => {
    if (!fields.phone) return fields;
    const phone = readPhone(fields.phone, country);
    if (!phone) context.addIssue(zodIssue(phoneProblem(fields.phone, country), ['phone']));
    return { ...fields, phone };
  });
}

function phoneProblem(text: string, country: Country | null): Problem {
  if (/^\d[.,]\d+e\+?\d+$/i.test(text))
    return problem(
      'phone_rounded',
      'has lost digits in a spreadsheet; format its column as text, and type it again',
    );
  if (!country && phoneDigits(text) && !text.includes('+'))
    return problem(
      'phone_needs_country',
      "has no country code; write it like +52 55 1234 5678, or set the tenant's country",
    );
  return problem('bad_phone', 'is not a phone number; write its digits, like +52 55 1234 5678');
}
