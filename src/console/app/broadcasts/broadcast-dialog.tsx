import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAllPages } from '../api/queries.js';
import { filledTemplate, templateKey, useTemplates } from '../channels/templates.js';
import { tagsIn } from '../contacts/contact.js';
import { AGENT_NAMES, firstActive } from '../draft/agent-names.js';
import { FilesField } from '../draft/attached-fields.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, namesById, SelectField, TextArea, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';
import { ErrorNotice } from '../ui/states.js';
import type { Broadcast } from './broadcast.js';

const CREATE = gql(
  `mutation CreateBroadcast($input: BroadcastInput!) { createBroadcast(input: $input) { id } }`,
);
const UPDATE = gql(`mutation UpdateBroadcast($id: ID!, $input: BroadcastInput!) {
  updateBroadcast(broadcast: $id, input: $input) { id }
}`);

/** Writes a draft, edits one, or with `copy` starts a new one from `broadcast`. */
export function BroadcastDialog({ broadcast, copy }: { broadcast?: Broadcast; copy?: boolean }): ReactNode {
  const [values, bind] = useForm({
    name: broadcast?.name ?? '',
    agent: broadcast?.agent.id ?? '',
    tags: broadcast?.tags ?? [],
    text: broadcast?.text ?? '',
    buttons: broadcast?.buttons ?? [],
    files: broadcast?.files.map(({ id }) => id) ?? [],
    template: broadcast?.template ? templateKey(broadcast.template) : '',
    parameters: broadcast?.template?.parameters ?? [],
  });
  const agents = useAllPages(AGENT_NAMES);
  const agent = values.agent || firstActive(agents.data) || '';
  const approved = useTemplates(agent);
  const template = approved.find((one) => templateKey(one) === values.template);
  const edited = copy ? undefined : broadcast;

  const save = async (): Promise<void> => {
    const { name, text, buttons, files } = values;
    const parameters = template?.parameters.map((_, index) => values.parameters[index] ?? '');
    // A template that cannot be listed just now stays as it was.
    const chosen = template
      ? { name: template.name, language: template.language, parameters }
      : broadcast?.template;
    const input = {
      agent,
      name,
      buttons,
      files,
      tags: tagsIn(values.tags),
      text: text.trim() ? text : null,
      template: values.template ? chosen : null,
    };
    if (edited) await mutate(UPDATE, { id: edited.id, input });
    else navigate(`/broadcasts/${(await mutate(CREATE, { input })).createBroadcast.id}`);
  };

  return (
    <FormDialog
      title={edited ? t('Edit broadcast', 'Editar difusión') : t('New broadcast', 'Nueva difusión')}
      verb={t('Save draft', 'Guardar borrador')}
      onSubmit={save}
    >
      <ErrorNotice error={agents.error} />
      <div className="columns">
        <TextField required label={t('Name, for the team', 'Nombre, para el equipo')} {...bind('name')} />
        <SelectField
          required
          label={t('From the agent', 'Desde el agente')}
          options={namesById(agents.data)}
          {...bind('agent')}
          value={agent}
        />
      </div>
      <TextArea
        rows={4}
        required={!values.template && values.files.length === 0}
        label={t('Message', 'Mensaje')}
        hint={t(
          '{{first_name}} and {{name}} become their name. Say how to leave, as in “Write STOP to get no more”.',
          '{{first_name}} y {{name}} se cambian por su nombre. Di cómo darse de baja: «Escribe BAJA para no recibir más».',
        )}
        {...bind('text')}
      />
      {(approved.length > 0 || values.template) && (
        <SelectField
          label={t('WhatsApp template', 'Plantilla de WhatsApp')}
          hint={t(
            'For those who have not written in the last 24 hours. Without one, WhatsApp does not reach them.',
            'Para quienes no han escrito en las últimas 24 horas. Sin ella, WhatsApp no les llega.',
          )}
          blank={t('None', 'Ninguna')}
          options={asOptions(approved.map(templateKey))}
          {...bind('template')}
        />
      )}
      {template && <p className="bubble">{filledTemplate(template, values.parameters)}</p>}
      {template?.parameters.map((key, index) => (
        <TextField
          key={key}
          required
          label={t(`Text for {{${key}}}`, `Texto para {{${key}}}`)}
          path={`template.parameters[${index}]`}
          suggestions={['{{first_name}}', '{{name}}']}
          value={values.parameters[index]}
          onChange={(value) =>
            bind('parameters').onChange(Object.assign([...values.parameters], { [index]: value }))
          }
        />
      ))}
      <LinesField
        label={t('Only those with one of these tags', 'Solo a quienes tengan una de estas etiquetas')}
        hint={t(
          'With none, it goes to everyone who has agreed.',
          'Sin ninguna, va a todos los que han aceptado.',
        )}
        {...bind('tags')}
      />
      <LinesField label={t('Buttons', 'Botones')} {...bind('buttons')} />
      <FilesField label={t('Files', 'Archivos')} {...bind('files')} />
    </FormDialog>
  );
}
