import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, refetchAll, useAllPages, useQuery } from '../api/queries.js';
import { FilesField } from '../draft/attached-fields.js';
import { fieldNames, fieldsOfType, statusNames } from '../draft/config.js';
import { useHttpTools, useIntegrationTools } from '../draft/tools.js';
import type { Editor } from '../draft/use-editor.js';
import { ENTITIES, entityTitle } from '../records/entity.js';
import { PROMPT_NAMES } from '../settings/prompt-names.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { ConfirmButton } from '../ui/dialog.js';
import {
  LanguageField,
  NumberField,
  namesBySlug,
  SelectField,
  TextArea,
  TextField,
  Toggle,
  ZoneField,
} from '../ui/fields.js';
import type { Bound } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { ChoicesField } from '../ui/list-fields.js';
import { ErrorNotice } from '../ui/states.js';
import { FixedMessages } from './fixed-messages.js';

const PROVIDERS = gql(`query ProviderNames { providers { slug name } }`);
const DELETE = gql(`mutation DeleteAgent($agent: ID!) { deleteAgent(agent: $agent) }`);

export function SettingsTab({ editor: { agent, values, bind } }: { editor: Editor }): ReactNode {
  const providers = useQuery(PROVIDERS, {});
  const prompts = useAllPages(PROMPT_NAMES);
  const entities = useAllPages(ENTITIES);
  const tools = useIntegrationTools();
  const httpTools = useHttpTools();
  const hasHttpTools = Object.keys(httpTools).length > 0;
  const names = fieldNames();
  const hints: Partial<typeof names> = {
    schedulesEnabled: t('In the hours of your resources.', 'En los horarios de tus recursos.'),
    knowledgeEnabled: t('It answers from what is in Knowledge.', 'Responde con lo que hay en Conocimiento.'),
    handoffEnabled: t('The conversation waits in the inbox.', 'La conversación espera en la bandeja.'),
    memoryEnabled: t('From one conversation to the next.', 'De una conversación a otra.'),
    confirmWrites: t(
      'The model books, moves or cancels only on their yes.',
      'El modelo solo reserva, cambia o anula con su sí.',
    ),
    checkClaims: t(
      'A false booking or an invented price is held back.',
      'Se retiene una reserva falsa o un precio inventado.',
    ),
  };
  const optional = (key: 'locale' | 'provider' | 'model' | 'promptTemplate'): Bound<string> => ({
    path: key,
    value: values[key] ?? '',
    onChange: (text) => bind(key).onChange(text || null),
  });
  const allow = (entity: string, verbs: string[]): void =>
    bind('toolsScope').onChange(
      Object.fromEntries(
        Object.entries({ ...values.toolsScope, [entity]: verbs }).filter(([, kept]) => kept.length > 0),
      ),
    );
  const query = t('Look up', 'Consultar');
  return (
    <>
      <ErrorNotice error={providers.error ?? prompts.error ?? entities.error} retry={refetchAll} />
      <Card title={t('Who it is', 'Quién es')}>
        <div className="columns pairs">
          <TextField label={t('Name', 'Nombre')} {...bind('name')} />
          <SelectField
            label={t('Status', 'Estado')}
            hint={t('It applies once saved, with no publish.', 'Se aplica al guardar, sin publicar.')}
            options={statusNames()}
            {...bind('status')}
          />
          <LanguageField {...bind('language')} />
          <ZoneField {...bind('timezone')} />
          <SelectField
            label={names.locale}
            blank={t('By language and time zone', 'Según el idioma y la zona horaria')}
            options={{
              'en-GB': t('Day first: 3/4 is 3 April', 'Primero el día: 3/4 es el 3 de abril'),
              'en-US': t('Month first: 3/4 is March 4', 'Primero el mes: 3/4 es el 4 de marzo'),
            }}
            {...optional('locale')}
          />
        </div>
        <TextArea
          label={names.systemPrompt}
          rows={9}
          hint={t(
            'Write as you would to someone new on the team: the tone, what to do and what to avoid.',
            'Escribe como a alguien nuevo en el equipo: el tono, qué hacer y qué evitar.',
          )}
          {...bind('systemPrompt')}
        />
        {Boolean(prompts.data?.length) && (
          <SelectField
            label={names.promptTemplate}
            blank={t('None', 'Ninguna')}
            options={namesBySlug(prompts.data)}
            {...optional('promptTemplate')}
          />
        )}
        {prompts.data
          ?.find(({ slug }) => slug === values.promptTemplate)
          ?.fields.map((field) => (
            <TextField
              key={field}
              label={field}
              path={`promptValues.${field}`}
              value={String(values.promptValues[field] ?? '')}
              onChange={(text) => bind('promptValues').onChange({ ...values.promptValues, [field]: text })}
            />
          ))}
      </Card>
      <Card title={t('What it may do', 'Qué puede hacer')}>
        <div className="options">
          {fieldsOfType(values, 'boolean').map((key) => (
            <Toggle key={key} label={names[key]} hint={hints[key]} {...bind(key)} />
          ))}
        </div>
        {Boolean(entities.data?.length) && (
          <>
            <h3>{names.toolsScope}</h3>
            <div className="options">
              {entities.data?.map(({ slug, name, source }) => (
                <ChoicesField
                  key={slug}
                  label={entityTitle({ name })}
                  path={`toolsScope.${slug}`}
                  value={values.toolsScope[slug]}
                  onChange={(verbs) => allow(slug, verbs)}
                  options={
                    source === 'BOOKINGS'
                      ? { query }
                      : { query, create: t('Add', 'Añadir'), update: t('Change', 'Cambiar') }
                  }
                />
              ))}
            </div>
          </>
        )}
        <Toggle
          label={t('Use every active integration', 'Usar todas las integraciones activas')}
          hint={
            hasHttpTools
              ? t('Then no HTTP tool is used.', 'Así no se usa ninguna herramienta HTTP.')
              : undefined
          }
          value={values.toolIds === null}
          onChange={(all) => bind('toolIds').onChange(all ? null : [])}
        />
        {(values.toolIds || hasHttpTools) && (
          <ChoicesField
            options={{ ...tools, ...httpTools }}
            label={names.toolIds}
            {...bind('toolIds')}
            value={values.toolIds ?? Object.keys(tools)}
          />
        )}
        <FilesField label={names.files} {...bind('files')} />
      </Card>
      <Card title={t('How it answers', 'Cómo responde')}>
        <SelectField
          label={names.fallbackMode}
          options={{
            LLM: t('The model answers', 'Responde el modelo'),
            MESSAGE: t('Send a fixed message', 'Enviar un mensaje fijo'),
            SILENT: t('Say nothing', 'No responder'),
          }}
          {...bind('fallbackMode')}
        />
        <FixedMessages {...bind('fallbackMessages')} />
        <div className="columns">
          <SelectField
            label={names.provider}
            blank={t('The first that answers', 'El primero que responda')}
            options={namesBySlug(providers.data?.providers)}
            {...optional('provider')}
          />
          <TextField
            label={names.model}
            placeholder={t("The provider's own", 'El del proveedor')}
            {...optional('model')}
          />
        </div>
        <details>
          <summary>{t('Advanced', 'Avanzado')}</summary>
          <div className="options">
            {fieldsOfType(values, 'number').map((key) => (
              <NumberField key={key} label={names[key]} {...bind(key)} />
            ))}
          </div>
        </details>
      </Card>
      <div>
        <ConfirmButton
          verb={t('Delete this agent', 'Eliminar este agente')}
          question={t(
            `Delete “${agent.name}”, with its channels and conversations? This cannot be undone.`,
            `¿Eliminar «${agent.name}», con sus canales y conversaciones? No se puede deshacer.`,
          )}
          onConfirm={async () => {
            await mutate(DELETE, { agent: agent.id });
            navigate('/agents');
          }}
        />
      </div>
    </>
  );
}
