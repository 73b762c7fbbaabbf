import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction } from '../api/queries.js';
import { formatNumber, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Dialog } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { submitWith, useForm } from '../ui/form.js';
import { FormIssuesContext, useActionIssues } from '../ui/form-issues.js';
import { ChoicesField } from '../ui/list-fields.js';
import { ErrorNotice, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import { type HttpTool, placeholdersIn, UPDATE } from './http-tool.js';

const MAX_PATHS = 60;
const MAX_SHOWN = 5000;

const TEST = gql(`mutation TestHttpTool($id: ID!, $arguments: JSON, $contact: SampleContactInput) {
  testHttpTool(tool: $id, arguments: $arguments, contact: $contact) {
    ok problem { code params message } url body response result durationMs
  }
}`);
type Trial = ResultOf<typeof TEST>['testHttpTool'];

/** The path of each plain value, with that value. A list is known by its first item. */
function leavesOf(value: unknown, path: string): [path: string, value: unknown][] {
  if (Array.isArray(value) && value.length > 0) return leavesOf(value[0], `${path}[]`);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return path ? [[path, value]] : [];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, path ? `${path}.${key}` : key));
}

function shown(value: unknown, maxLength = MAX_SHOWN): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
}

function Outcome({ tool, trial }: { tool: HttpTool; trial: Trial }): ReactNode {
  const { ok, problem, url, body, response, result, durationMs } = trial;
  const [first] = leavesOf(result, '').filter(([path]) => !path.includes('['));
  const variable = `{{${tool.name}${first ? `.${first[0]}` : ''}}}`;
  return (
    <>
      <Notice tone={ok ? 'good' : 'bad'}>
        {problem ? problemText(problem) : `${t('It worked', 'Funcionó')} · ${formatNumber(durationMs)} ms`}
      </Notice>
      {ok && (
        <div className="stack tight">
          <h3>{t('What the agent gets', 'Lo que recibe el agente')}</h3>
          <pre>{shown(result)}</pre>
          <small>
            {t(`In a rule or a flow, write ${variable}`, `En una regla o un flujo, escribe ${variable}`)}
          </small>
        </div>
      )}
      <details open={!ok}>
        <summary>{t('The request and the whole reply', 'La petición y la respuesta completa')}</summary>
        <pre>
          {[`${tool.method} ${url}`, body, response !== null && shown(response)].filter(Boolean).join('\n\n')}
        </pre>
      </details>
    </>
  );
}

/** Saves the parts that are ticked. It makes no new request, since the tool may write. */
function PartPicker({ tool, response }: { tool: HttpTool; response: unknown }): ReactNode {
  const [pick, setPick] = useState(tool.pick);
  const action = useAction();
  const leaves = leavesOf(response, '').slice(0, MAX_PATHS);
  if (leaves.length < 2) return null;
  const unchanged = String(pick) === String(tool.pick);
  return (
    <>
      <ChoicesField
        label={t(
          'Keep only these parts (none ticked: all)',
          'Conservar solo estas partes (sin marcar: todas)',
        )}
        options={Object.fromEntries(leaves.map(([path, value]) => [path, `${path}: ${shown(value, 30)}`]))}
        value={pick}
        onChange={setPick}
      />
      <ErrorNotice error={action.error} />
      <div className="row">
        <Button
          disabled={unchanged}
          busy={action.isPending}
          onClick={() => action.mutate(() => mutate(UPDATE, { id: tool.id, input: { pick } }))}
        >
          {t('Save the choice', 'Guardar la selección')}
        </Button>
        {action.isSuccess && unchanged && (
          <small role="status">
            {t(
              'Saved. Send it again to see the result.',
              'Guardado. Envíala de nuevo para ver el resultado.',
            )}
          </small>
        )}
      </div>
    </>
  );
}

export function TryDialog({ tool }: { tool: HttpTool }): ReactNode {
  const [given, bind] = useForm<Record<string, string>>({});
  const [contact, bindContact] = useForm({ id: '', name: '', phone: '', email: '' });
  const [trial, setTrial] = useState<Trial>();
  const action = useAction();
  const issues = useActionIssues(action);
  const used = placeholdersIn(tool);
  const ofContact = [
    ['phone', t("A customer's phone", 'Teléfono de un cliente')],
    ['email', t("A customer's email", 'Correo de un cliente')],
    ['name', t("A customer's name", 'Nombre de un cliente')],
    ['id', t("A customer's id", 'Id de un cliente')],
  ] as const;
  const send = async (): Promise<void> =>
    setTrial((await request(TEST, { id: tool.id, arguments: given, contact })).testHttpTool);
  return (
    <Dialog wide title={`${t('Try', 'Probar')} ${tool.slug}`}>
      <form className="stack" onSubmit={submitWith(action, send)}>
        {tool.method !== 'GET' && (
          <Notice tone="warn">
            {t(
              'The request is real, and may change things in your system.',
              'La petición es real y puede cambiar datos en tu sistema.',
            )}
          </Notice>
        )}
        <FormIssuesContext value={issues}>
          {tool.parameters.map(({ name, type, required, description }) => {
            const field = { label: name, hint: description, required, ...bind(name) };
            return type === 'BOOLEAN' ? (
              <SelectField<string>
                key={name}
                blank="—"
                options={{ true: t('Yes', 'Sí'), false: 'No' }}
                {...field}
              />
            ) : (
              <TextField key={name} {...field} />
            );
          })}
          {ofContact
            .filter(([key]) => used.includes(`$contact.${key}`))
            .map(([key, label]) => (
              <TextField
                key={key}
                label={label}
                required={key !== 'name'}
                {...bindContact(key)}
                path={`contact.${key}`}
              />
            ))}
        </FormIssuesContext>
        <ErrorNotice error={action.error} form={issues} />
        <div>
          <Button submit look="primary" busy={action.isPending}>
            {t('Send the request', 'Enviar la petición')}
          </Button>
        </div>
      </form>
      {trial && !action.error && <Outcome tool={tool} trial={trial} />}
      {trial && trial.problem?.code !== 'http_status' && <PartPicker tool={tool} response={trial.response} />}
    </Dialog>
  );
}
