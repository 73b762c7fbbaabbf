import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import type { FlowNode } from '../draft/flow.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { SelectField, TextArea } from '../ui/fields.js';
import type { Bound } from '../ui/form.js';
import { FieldGroup } from '../ui/form-issues.js';
import { ErrorNotice } from '../ui/states.js';

const TEXTS = gql(`query NodeTexts { nodeTexts { nodeType name es en } }`);
const LANGUAGES = [
  ['es', 'Español'],
  ['en', 'English'],
] as const;

/** Edits a booking or shop node's own texts. Each is picked by its built-in words, and starts from them. */
export function TextsField({
  nodeType,
  value = {},
  onChange,
}: Bound<FlowNode['texts']> & { nodeType: string }): ReactNode {
  const { data, error, refetch } = useQuery(TEXTS, {});
  const builtIn = data?.nodeTexts.filter((text) => text.nodeType === nodeType) ?? [];
  const receipts = new Map([
    ['booked', t('After booking', 'Tras reservar')],
    ['moved', t('After moving', 'Tras cambiar')],
    ['cancelled', t('After cancelling', 'Tras cancelar')],
    ['confirmed', t('After confirming', 'Tras confirmar')],
  ]);
  const titleOf = (name: string): string => {
    const { en = name, es = name } = builtIn.find((text) => text.name === name) ?? {};
    const kind = name.startsWith('button_') ? t('Button', 'Botón') : receipts.get(name);
    return [kind, t(en, es)].filter(Boolean).join(': ');
  };
  const add = (name: string): void => {
    const { es, en } = builtIn.find((text) => text.name === name) ?? {};
    onChange({ ...value, [name]: { es, en } });
  };
  return (
    <fieldset className="stack tight">
      <legend>{t('Own texts', 'Textos propios')}</legend>
      <ErrorNotice error={error} retry={refetch} />
      {Object.entries(value).map(([name, own]) => {
        const texts = typeof own === 'string' ? { es: own, en: own } : own;
        return (
          <div key={name} className="item">
            <div className="stack tight grow">
              <small className="brief">{titleOf(name)}</small>
              <FieldGroup path={`texts.${name}`} label={titleOf(name)}>
                {LANGUAGES.map(([language, label]) => (
                  <TextArea
                    key={language}
                    rows={2}
                    label={label}
                    path={`texts.${name}.${language}`}
                    value={texts[language]}
                    onChange={(text) =>
                      onChange({ ...value, [name]: { ...texts, [language]: text || undefined } })
                    }
                  />
                ))}
              </FieldGroup>
            </div>
            <Button
              icon="undo"
              label={t('Go back to the built-in text', 'Volver al texto de serie')}
              onClick={() =>
                onChange(Object.fromEntries(Object.entries(value).filter(([key]) => key !== name)))
              }
            />
          </div>
        );
      })}
      <SelectField<string>
        label={t('Change a text', 'Cambiar un texto')}
        blank="…"
        options={Object.fromEntries(
          builtIn
            .filter(({ name }) => !(name in value))
            .map(({ name }) => [name, titleOf(name).slice(0, 70)]),
        )}
        value=""
        onChange={add}
      />
    </fieldset>
  );
}
