import type { ReactNode } from 'react';
import { gql, type VariablesOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { SelectField, TextArea, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Copyable } from '../ui/layout.js';
import { LinesField } from '../ui/list-fields.js';
import { ErrorNotice, Loaded } from '../ui/states.js';
import type { ConnectProps } from './connect-dialogs.js';

const LINKS = gql(`query WebChatLinks($agent: ID!) { webChat(agent: $agent) { pageUrl snippet } }`);
// Settings that the form does not show are read too, so that saving sends them back unchanged.
const SETTINGS = gql(`query WebChatSettings($agent: ID!) {
  webChat(agent: $agent) { pageUrl }
  settings: webChat(agent: $agent, evenOff: true) {
    title welcome welcomeButtons color position allowedOrigins language
    visitorMessagesPerMinute visitorStreams addressMessagesPerMinute addressStreams addressVisitorsPerHour
    allowFiles addressFilesPerHour
  }
}`);
const CONNECT = gql(`mutation ConnectWeb($agent: ID!, $input: WebChatInput) {
  connectWeb(agent: $agent, input: $input) { pageUrl }
}`);

type Settings = NonNullable<VariablesOf<typeof CONNECT>['input']>;

const BLANK: Settings = {
  title: null,
  welcome: null,
  welcomeButtons: [],
  color: '#0f766e',
  position: 'RIGHT',
  allowedOrigins: [],
};

function SettingsDialog({
  agent,
  settings,
  connected,
}: ConnectProps & { settings: Settings | null; connected: boolean }): ReactNode {
  const [values, bind] = useForm(settings ?? BLANK);
  return (
    <FormDialog
      title={t('Web chat', 'Chat web')}
      verb={connected ? undefined : t('Connect', 'Conectar')}
      onSubmit={() =>
        mutate(CONNECT, {
          agent,
          input: { ...values, title: values.title || null, welcome: values.welcome || null },
        })
      }
    >
      <div className="columns">
        <TextField
          label={t('Title', 'Título')}
          placeholder={t("The agent's name", 'El nombre del agente')}
          {...bind('title')}
        />
        <TextField type="color" label={t('Colour', 'Color')} {...bind('color')} />
        <SelectField
          label={t('Corner', 'Esquina')}
          options={{ RIGHT: t('Right', 'Derecha'), LEFT: t('Left', 'Izquierda') }}
          {...bind('position')}
        />
      </div>
      <TextArea rows={2} label={t('Welcome message', 'Mensaje de bienvenida')} {...bind('welcome')} />
      <LinesField label={t('Welcome buttons', 'Botones de bienvenida')} {...bind('welcomeButtons')} />
      <LinesField
        label={t('Sites that may show it', 'Sitios que pueden mostrarlo')}
        hint={t(
          'One on each line, such as https://www.example.com. Its own page always works.',
          'Uno en cada línea, como https://www.example.com. Su propia página siempre funciona.',
        )}
        {...bind('allowedOrigins')}
      />
    </FormDialog>
  );
}

export function WebChatDialog(props: ConnectProps): ReactNode {
  const { data, error, refetch } = useQuery(SETTINGS, { agent: props.agent });
  return data ? (
    <SettingsDialog {...props} settings={data.settings} connected={data.webChat !== null} />
  ) : (
    <ErrorNotice error={error} retry={refetch} />
  );
}

export function WebChatButtons({ agent }: { agent: string }): ReactNode {
  const pageUrl = useQuery(LINKS, { agent }).data?.webChat?.pageUrl;
  return (
    <>
      {pageUrl && (
        <a className="button" href={pageUrl} target="_blank" rel="noreferrer">
          {t('Open the chat', 'Abrir el chat')}
        </a>
      )}
      <DialogButton dialog={<WebChatDialog agent={agent} />}>{t('Customise', 'Personalizar')}</DialogButton>
    </>
  );
}

export function WebChatSnippet({ agent }: { agent: string }): ReactNode {
  return (
    <Loaded query={useQuery(LINKS, { agent })}>
      {({ webChat }) =>
        webChat && (
          <Copyable label={t('Paste this into your site', 'Pega esto en tu sitio')} text={webChat.snippet} />
        )
      }
    </Loaded>
  );
}
