import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction, useAllPages } from '../api/queries.js';
import { t } from '../state/language.js';
import { LOGIN } from '../state/login.js';
import { useLeaveWarning } from '../state/router.js';
import { Button } from '../ui/button.js';
import { SelectField, TextField, Toggle } from '../ui/fields.js';
import { submitWith } from '../ui/form.js';
import { Card, Page } from '../ui/layout.js';
import { ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { Changes, type Kind, kindNames, type Plan, PREVIEW, permissionNames, secretLabel } from './plan.js';

const TENANTS = gql(`query SetupSources($after: String) {
  page: tenants(first: 100, after: $after) { nodes { name slug } pageInfo { hasNextPage endCursor } }
}`);
const COPY = gql(`mutation CopySetup($from: ID!, $leaveOut: [SetupKind!], $options: SetupOptions) {
  copySetup(from: $from, leaveOut: $leaveOut, options: $options) { secrets checksPassed }
}`);
type Copied = ResultOf<typeof COPY>['copySetup'];

interface Source {
  from: string;
  leaveOut: Kind[];
}
type Choice = { slug: string; name: string };

function toggled<Item>(items: Item[], item: Item, isIn: boolean): Item[] {
  return isIn ? [...items, item] : items.filter((one) => one !== item);
}

function Done({ secrets, checksPassed }: Copied): ReactNode {
  return (
    <Card title={t('Copied', 'Copiado')}>
      <Notice tone="good">
        {t(
          'The set-up was copied, and its agents are published.',
          'Se copió la configuración, y sus agentes están publicados.',
        )}
        {checksPassed > 0 && ` ${t('Checks passed', 'Comprobaciones superadas')}: ${checksPassed}.`}
      </Notice>
      <p>{t('What is left to do:', 'Lo que queda por hacer:')}</p>
      <ul>
        {secrets.map((name) => (
          <li key={name}>{`${t('Fill in', 'Completar')} ${secretLabel(name)}`}</li>
        ))}
        <li>
          {t(
            "Change the other business's name, address and prices in the texts.",
            'Cambiar en los textos el nombre, la dirección y los precios del otro negocio.',
          )}
        </li>
        <li>
          {t(
            'Connect channels and calendars, import records, and invite the team.',
            'Conectar canales y calendarios, importar registros e invitar al equipo.',
          )}
        </li>
      </ul>
    </Card>
  );
}

/** Shows a preview, asks for its secrets and permissions, and copies exactly that. */
function Review({
  source,
  plan,
  secrets,
  onSecret,
  onDone,
}: {
  source: Source;
  plan: Plan;
  secrets: Record<string, string>;
  onSecret(name: string, value: string): void;
  onDone(copied: Copied): void;
}): ReactNode {
  const [allow, setAllow] = useState<Plan['needs']>([]);
  const [runChecks, setRunChecks] = useState(true);
  const action = useAction();
  const changes = plan.changes.filter((change) => change.action !== 'KEEP');
  const given = Object.entries(secrets).filter(
    ([name, value]) => value.trim() && plan.secrets.includes(name),
  );
  const copy = async (): Promise<void> => {
    // A secret for a thing that is already there is a change that the preview did not have.
    const expect = given.length === 0 ? plan.digest : undefined;
    const options = { allow, secrets: Object.fromEntries(given), skipChecks: !runChecks, expect };
    onDone((await mutate(COPY, { ...source, options })).copySetup);
  };
  if (changes.length === 0)
    return (
      <Notice tone="good">
        {t(
          'There is nothing to copy: all of it is already here.',
          'No hay nada que copiar: ya está todo aquí.',
        )}
      </Notice>
    );
  return (
    <form className="stack" onSubmit={submitWith(action, copy)}>
      <Card
        title={t('What will be copied', 'Lo que se copiará')}
        about={t(
          'What has the same name here is replaced. Everything else stays.',
          'Lo que aquí tenga el mismo nombre se reemplaza. Todo lo demás se queda.',
        )}
      >
        <Changes changes={changes} />
      </Card>
      {plan.secrets.length > 0 && (
        <Card
          title={t('Secrets to fill in', 'Secretos por completar')}
          about={t(
            'They are never copied. Enter them now, or later on their own pages.',
            'Nunca se copian. Escríbelos ahora, o más tarde en sus propias páginas.',
          )}
        >
          {plan.secrets.map((name) => (
            <TextField
              key={name}
              type="password"
              label={secretLabel(name)}
              hint={
                /\.(\w*url|body)$/.test(name)
                  ? t('All of it, with its token.', 'Completo, con su token.')
                  : undefined
              }
              value={secrets[name]}
              onChange={(value) => onSecret(name, value)}
            />
          ))}
        </Card>
      )}
      {plan.needs.map((permission) => (
        <Toggle
          key={permission}
          label={permissionNames()[permission]}
          value={allow.includes(permission)}
          onChange={(isOn) => setAllow(toggled(allow, permission, isOn))}
        />
      ))}
      <Toggle
        label={t(
          "Copy only if the agents' checks pass",
          'Copiar solo si pasan las comprobaciones de los agentes',
        )}
        hint={t(
          'Turn it off if a check needs records, which are not copied.',
          'Desactívalo si alguna necesita registros, que no se copian.',
        )}
        value={runChecks}
        onChange={setRunChecks}
      />
      <ErrorNotice error={action.error} />
      <div className="row">
        <Button
          submit
          look={plan.needs.length > 0 ? 'danger' : 'primary'}
          busy={action.isPending}
          disabled={allow.length < plan.needs.length}
        >
          {t('Copy', 'Copiar')}
        </Button>
      </div>
    </form>
  );
}

function CopyForm({ tenants }: { tenants: Choice[] }): ReactNode {
  // Another business's webhooks would be told of this one's customers.
  const [source, setSource] = useState<Source>({ from: '', leaveOut: ['WEBHOOKS'] });
  const [secrets, setSecrets] = useState<Record<string, string>>({});
  const [done, setDone] = useState<Copied>();
  const preview = useAction<Plan>();
  useLeaveWarning('/settings/copy', !done && Object.values(secrets).some(Boolean));
  const choose = (change: Partial<Source>): void => {
    setSource({ ...source, ...change });
    preview.reset();
  };
  const others = tenants.filter(({ slug }) => slug !== LOGIN.get()?.tenant);
  if (done) return <Done {...done} />;
  if (others.length === 0)
    return (
      <Notice>
        {t('You are an admin of no other tenant.', 'No administras ninguna otra organización.')}
      </Notice>
    );
  return (
    <>
      <form onSubmit={submitWith(preview, async () => (await request(PREVIEW, source)).plan)}>
        <Card title={t('Start from', 'Partir de')}>
          <SelectField
            label={t('Tenant', 'Organización')}
            required
            blank=""
            options={Object.fromEntries(others.map(({ slug, name }) => [slug, `${name} (${slug})`]))}
            value={source.from}
            onChange={(from) => choose({ from })}
          />
          <details>
            <summary>
              {t(
                'Choose what to copy (webhooks only if you tick them)',
                'Elegir qué copiar (los webhooks, solo si los marcas)',
              )}
            </summary>
            <div className="options">
              {kindNames().map(([kind, name]) => (
                <Toggle
                  key={kind}
                  label={name}
                  value={!source.leaveOut.includes(kind)}
                  onChange={(isOn) => choose({ leaveOut: toggled(source.leaveOut, kind, !isOn) })}
                />
              ))}
            </div>
          </details>
          <ErrorNotice error={preview.error} />
          <div className="row">
            <Button submit look={preview.data ? undefined : 'primary'} busy={preview.isPending}>
              {t('See what would be copied', 'Ver qué se copiaría')}
            </Button>
          </div>
        </Card>
      </form>
      {preview.data && (
        <Review
          source={source}
          plan={preview.data}
          secrets={secrets}
          onSecret={(name, value) => setSecrets({ ...secrets, [name]: value })}
          onDone={setDone}
        />
      )}
    </>
  );
}

function FromAnyTenant(): ReactNode {
  return <Loaded query={useAllPages(TENANTS)}>{(tenants) => <CopyForm tenants={tenants} />}</Loaded>;
}

export function SetupPage(): ReactNode {
  const login = LOGIN.get();
  return (
    <Page
      title={t("Copy another tenant's set-up", 'Copiar la configuración de otra organización')}
      about={t(
        'Agents, entities, the diary, documents and tools. No secret, customer, booking or record is copied. To keep a set-up in git, use turno export and turno apply.',
        'Agentes, entidades, agenda, documentos y herramientas. No se copia ningún secreto, cliente, reserva ni registro. Para guardarla en git, usa turno export y turno apply.',
      )}
    >
      {login?.role === 'root' ? (
        <FromAnyTenant />
      ) : (
        <CopyForm tenants={login?.tenants.filter(({ role }) => role === 'admin') ?? []} />
      )}
    </Page>
  );
}
