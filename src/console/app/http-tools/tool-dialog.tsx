import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { parameterTypeNames } from '../draft/tools.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, NumberField, SelectField, TextArea, TextField, Toggle } from '../ui/fields.js';
import { type Bound, bindFields, useForm } from '../ui/form.js';
import { FieldGroup } from '../ui/form-issues.js';
import { LinesField, RowsField } from '../ui/list-fields.js';
import { type HttpTool, type Parameter, placeholdersIn, UPDATE, usersOf } from './http-tool.js';

const CREATE = gql(
  `mutation CreateHttpTool($input: HttpToolInput!) { createHttpTool(input: $input) { id } }`,
);

type Header = { name: string; value: string };

/** A header that is saved and left blank stays as it is, and one that is no longer listed goes. */
function headerChanges(rows: Header[], saved: string[]): Record<string, string | null> {
  const listed = rows
    .filter(({ name, value }) => name || value)
    .map(({ name, value }) => [name.trim(), value] as const);
  return Object.fromEntries([
    ...saved.filter((name) => !listed.some(([other]) => other === name)).map((name) => [name, null]),
    ...listed.filter(([name, value]) => value || !saved.includes(name)),
  ]);
}

function ParameterFields(bound: Bound<Parameter>): ReactNode {
  const bind = bindFields(bound);
  const label = `{{${bound.value.name}}}`;
  return (
    <fieldset className="stack tight">
      <legend>{label}</legend>
      <FieldGroup path={bound.path} label={label}>
        <div className="columns">
          <TextField label={t('What it is', 'Qué es')} {...bind('description')} />
          <SelectField label={t('Type', 'Tipo')} options={parameterTypeNames()} {...bind('type')} />
        </div>
        <Toggle label={t('Required', 'Obligatorio')} {...bind('required')} />
      </FieldGroup>
    </fieldset>
  );
}

export function ToolDialog({ tool }: { tool?: HttpTool }): ReactNode {
  const saved = tool?.headerNames ?? [];
  const [values, bind] = useForm({
    slug: tool?.slug ?? '',
    description: tool?.description ?? '',
    method: tool?.method ?? 'GET',
    url: tool?.url ?? '',
    headers: saved.map((name) => ({ name, value: '' })),
    body: tool?.body ?? '',
    parameters: tool?.parameters ?? [],
    pick: tool?.pick ?? [],
    timeoutSeconds: tool ? tool.timeoutSeconds : (10 as number | null),
  });
  const body = values.method === 'GET' ? '' : values.body;
  // They follow the placeholders. What was typed of one is kept while its placeholder is being edited.
  const parameters = placeholdersIn({ url: values.url, body })
    .filter((name) => !name.startsWith('$'))
    .map(
      (name): Parameter =>
        values.parameters.find((one) => one.name === name) ?? {
          name,
          type: 'STRING',
          required: true,
          description: '',
        },
    );
  const input = { ...values, body, parameters, headers: headerChanges(values.headers, saved) };
  const users = tool && usersOf(tool);
  const isSaved = (name: string): boolean => saved.includes(name) && !tool?.missingHeaders.includes(name);
  return (
    <FormDialog
      wide
      title={tool?.slug ?? t('New HTTP tool', 'Nueva herramienta HTTP')}
      onSubmit={() => (tool ? mutate(UPDATE, { id: tool.id, input }) : mutate(CREATE, { input }))}
    >
      <TextField
        label={t('Short name', 'Nombre corto')}
        required
        placeholder={t('order-status', 'estado-pedido')}
        hint={
          users &&
          t(
            `It cannot be renamed while these use it: ${users}.`,
            `No se puede renombrar mientras la usen: ${users}.`,
          )
        }
        {...bind('slug')}
      />
      <TextArea
        rows={2}
        label={t('What it does', 'Qué hace')}
        required
        hint={t('The model reads this to know when to use it.', 'El modelo lo lee para saber cuándo usarla.')}
        {...bind('description')}
      />
      <SelectField
        label={t('Method', 'Método')}
        options={asOptions(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'])}
        {...bind('method')}
      />
      <TextField
        label={t('Address', 'Dirección')}
        required
        placeholder={t('https://shop.example/orders/{{number}}', 'https://tienda.example/pedidos/{{numero}}')}
        hint={t(
          'Write {{number}} where a value goes. {{$contact.phone}} is the phone that WhatsApp or the channel verified, which nobody can type in. Put keys in a header, not here.',
          'Escribe {{numero}} donde va un dato. {{$contact.phone}} es el teléfono verificado por WhatsApp o el canal, que nadie puede escribir a mano. Las claves van en una cabecera, no aquí.',
        )}
        {...bind('url')}
      />
      {values.method !== 'GET' && (
        <TextArea
          label={t('Body', 'Cuerpo')}
          hint={t(
            'JSON such as {"note": "{{note}}"}, or a form such as note={{note}}.',
            'JSON como {"nota": "{{nota}}"}, o un formulario como nota={{nota}}.',
          )}
          {...bind('body')}
        />
      )}
      {parameters.map((parameter, index) => (
        <ParameterFields
          key={parameter.name}
          path={`parameters[${index}]`}
          value={parameter}
          onChange={(next) =>
            bind('parameters').onChange([...values.parameters.filter(({ name }) => name !== next.name), next])
          }
        />
      ))}
      <RowsField
        label={t('Headers', 'Cabeceras')}
        add={t('Add a header', 'Añadir cabecera')}
        blank={{ name: '', value: '' }}
        {...bind('headers')}
      >
        {(header, { name }) => (
          <>
            <TextField
              label={t('Header', 'Cabecera')}
              suggestions={['Authorization', 'X-Api-Key']}
              {...header('name')}
            />
            <TextField
              label={t('Value', 'Valor')}
              type="password"
              placeholder={/^authorization$/i.test(name) && !isSaved(name) ? 'Bearer …' : undefined}
              hint={
                isSaved(name)
                  ? t('Saved. Leave it blank to keep it.', 'Guardado. Déjalo vacío para conservarlo.')
                  : t('It is encrypted, and never shown again.', 'Se cifra y no se vuelve a mostrar.')
              }
              {...header('value')}
              path={`headers.${name.trim()}`}
            />
          </>
        )}
      </RowsField>
      <LinesField
        label={t('Parts of the reply to keep', 'Partes de la respuesta que se conservan')}
        hint={t(
          'One on each line, such as order.status. Blank keeps all of it. You can also tick them after trying the tool.',
          'Una en cada línea, como order.status. Vacío lo conserva todo. También puedes marcarlas tras probar la herramienta.',
        )}
        {...bind('pick')}
      />
      <NumberField
        label={t('Seconds to wait for the reply', 'Segundos de espera de la respuesta')}
        {...bind('timeoutSeconds')}
      />
    </FormDialog>
  );
}
