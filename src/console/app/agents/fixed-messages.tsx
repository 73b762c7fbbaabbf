import { type ReactNode, useState } from 'react';
import { jsonObject } from '../api/graphql.js';
import { fieldNames } from '../draft/config.js';
import { LANGUAGE, t } from '../state/language.js';
import { SelectField, TextArea } from '../ui/fields.js';
import type { Bound } from '../ui/form.js';

const OTHER_LANGUAGES = ['pt', 'fr', 'it', 'de', 'ca', 'eu', 'gl', 'ar', 'zh', 'ru'];

function languageName(tag: string): string {
  const [language = '', ...region] = tag.split(/[-_]/);
  const names = new Intl.DisplayNames(LANGUAGE.get(), { type: 'language' });
  return [/^[a-z]{2,3}$/i.test(language) ? names.of(language) : language, ...region].join(' ');
}

/** The fixed message, with a box for each language, so that none can be written without one. */
export function FixedMessages({ value, onChange, path }: Bound<unknown>): ReactNode {
  const texts = jsonObject(value);
  const [opened, setOpened] = useState(['es', 'en', ...Object.keys(texts)]);
  const shown = [...new Set([...opened, ...Object.keys(texts)])];
  const write = (tag: string, text: string): void =>
    onChange(Object.fromEntries(Object.entries({ ...texts, [tag]: text }).filter(([, kept]) => kept)));
  return (
    <fieldset>
      <legend>{fieldNames().fallbackMessages}</legend>
      <div className="columns pairs">
        {shown.map((tag) => (
          <TextArea
            key={tag}
            rows={2}
            label={`${t('In', 'En')} ${languageName(tag)}`}
            path={`${path}.${tag}`}
            value={String(texts[tag] ?? '')}
            onChange={(text) => write(tag, text)}
          />
        ))}
        <SelectField<string>
          label={t('Add a language', 'Añadir un idioma')}
          blank="…"
          options={Object.fromEntries(
            OTHER_LANGUAGES.filter((tag) => !shown.includes(tag)).map((tag) => [tag, languageName(tag)]),
          )}
          value=""
          onChange={(tag) => setOpened([...opened, tag])}
        />
      </div>
    </fieldset>
  );
}
