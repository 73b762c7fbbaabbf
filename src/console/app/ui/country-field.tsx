import { type ReactNode, useMemo } from 'react';
import { LANGUAGE, t } from '../state/language.js';
import { type InputProps, SelectField } from './fields.js';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
/** Regions that have a name and a code of two letters, and no phone numbers of their own. */
const NO_COUNTRIES = 'AQ BV CP CQ DG EA EU EZ GS HM IC PN QO TF UM UN XA XB ZZ'.split(' ');

/** Each country's name by its code, in the order of the names. `Intl` names them, but has no list of them. */
function countryNames(language: string): Record<string, string> {
  const names = new Intl.DisplayNames(language, { type: 'region', fallback: 'none' });
  const countries = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    // A code that is out of use, such as DD, is read as the one that replaced it.
    .filter((code) => names.of(code) && new Intl.Locale(`und-${code}`).region === code)
    .filter((code) => !NO_COUNTRIES.includes(code))
    .map((code) => [code, names.of(code) ?? code] as const);
  return Object.fromEntries(countries.sort(([, one], [, other]) => one.localeCompare(other, language)));
}

/** Picks the country that a phone with no country code is taken to be from. */
export function CountryField(field: Omit<InputProps<string>, 'label'>): ReactNode {
  const language = LANGUAGE.get();
  return (
    <SelectField<string>
      label={t('Country', 'País')}
      blank="—"
      hint={t(
        'A phone with no country code is taken to be from there.',
        'Un teléfono sin código de país se toma como de allí.',
      )}
      options={useMemo(() => countryNames(language), [language])}
      {...field}
    />
  );
}
