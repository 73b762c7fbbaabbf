import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import type { Editor } from '../draft/use-editor.js';
import { fold } from '../state/fold.js';
import { t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { asOptions, SelectField, TextArea, TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Chips } from '../ui/layout.js';
import { ChoicesField } from '../ui/list-fields.js';
import { Badge, Empty, Loaded } from '../ui/states.js';

const UNANSWERED = gql(`query Unanswered($agent: ID, $unknownOnly: Boolean) {
  unansweredMessages(agent: $agent, unknownOnly: $unknownOnly, first: 100) { text count unknown similar }
}`);
type Group = ResultOf<typeof UNANSWERED>['unansweredMessages'][number];
const ANSWER = gql(`mutation AnswerMessage($agent: ID!, $message: String!,
  $similar: [String!], $response: String!, $publish: Boolean
) {
  answerMessage(agent: $agent, message: $message, similar: $similar, response: $response, publish: $publish) { id }
}`);
const ADD_EXAMPLE = gql(`mutation AddIntentExample($agent: ID!, $message: String!,
  $similar: [String!], $intent: String!, $publish: Boolean
) {
  addIntentExample(agent: $agent, message: $message, similar: $similar, intent: $intent, publish: $publish) { id }
}`);

const WORDINGS_SHOWN = 3;

/** A text without its case, accents and punctuation. */
const keyOf = (text: string): string => fold(text).replace(/[\p{P}\s]/gu, '');

/** Teaches the agent a group of messages: with an answer of their own, or as examples of an intent. */
function LessonDialog({
  editor,
  group,
  asExample,
}: {
  editor: Editor;
  group: Group;
  asExample?: boolean;
}): ReactNode {
  const { id: agent, config, currentVersion, publishedVersion } = editor.agent;
  const noDraft = currentVersion === publishedVersion;
  const [{ intent, response, message, similar, now }, bind] = useForm({
    message: group.text,
    similar: group.similar,
    intent: '',
    response: '',
    now: true,
  });
  const teach = async (): Promise<void> => {
    // Null leaves it to the gateway, which publishes only if nobody has a draft by then.
    const lesson = { agent, message, similar, publish: noDraft && now ? null : false };
    if (asExample) await request(ADD_EXAMPLE, { ...lesson, intent });
    else await request(ANSWER, { ...lesson, response });
    await editor.reload();
  };
  return (
    <FormDialog
      title={
        asExample
          ? t('Make it an example', 'Usar como ejemplo')
          : t('Write the answer', 'Escribir la respuesta')
      }
      onSubmit={teach}
    >
      <TextField
        required
        label={t('The customer writes', 'El cliente escribe')}
        hint={t(
          'It is kept in the agent: take out anything personal.',
          'Queda en el agente: quita los datos personales.',
        )}
        {...bind('message')}
      />
      {group.similar.length > 0 && (
        <ChoicesField
          label={t('These ask the same', 'Estos preguntan lo mismo')}
          options={asOptions(group.similar)}
          {...bind('similar')}
        />
      )}
      {asExample ? (
        <SelectField<string>
          required
          label={t('Intent', 'Intención')}
          blank="…"
          options={asOptions(config.intents.map(({ name }) => name))}
          {...bind('intent')}
        />
      ) : (
        <TextArea required rows={4} label={t('Reply', 'Respuesta')} {...bind('response')} />
      )}
      {noDraft ? (
        <Toggle label={t('Publish it now', 'Publicarlo ya')} {...bind('now')} />
      ) : (
        <p className="muted">
          {t(
            'It joins the unpublished changes, and customers get it when you publish.',
            'Se suma a los cambios sin publicar, y los clientes lo recibirán cuando publiques.',
          )}
        </p>
      )}
    </FormDialog>
  );
}

export function UnansweredTab({ editor }: { editor: Editor }): ReactNode {
  const { id: agent, config } = editor.agent;
  const [unknownOnly, setUnknownOnly] = useState(false);
  const query = useQuery(UNANSWERED, { agent, unknownOnly });
  const intentOf = new Map(
    config.intents.flatMap(({ name, examples }) => examples.map((text) => [keyOf(text), name] as const)),
  );
  const row = (group: Group): ReactNode => {
    const { text, count, unknown, similar } = group;
    const taught = intentOf.get(keyOf(text));
    return (
      <div key={text} className="item">
        <div className="grow stack tight">
          <strong className="brief">{text}</strong>
          <Chips items={similar.slice(0, WORDINGS_SHOWN).map((other) => other.slice(0, 120))} />
          <small>
            {t('Times asked', 'Veces')}: {count} · {t('With no answer', 'Sin respuesta')}: {unknown}
          </small>
          <div className="row">
            {taught ? (
              <Badge tone="good">{`${t('Taught', 'Aprendido')}: ${taught}`}</Badge>
            ) : (
              <>
                <DialogButton dialog={<LessonDialog editor={editor} group={group} />}>
                  {t('Write the answer', 'Escribir la respuesta')}
                </DialogButton>
                {config.intents.length > 0 && (
                  <DialogButton dialog={<LessonDialog asExample editor={editor} group={group} />}>
                    {t('Make it an example', 'Usar como ejemplo')}
                  </DialogButton>
                )}
              </>
            )}
          </div>
        </div>
      </div>
    );
  };
  return (
    <Card
      title={t('Unanswered', 'Sin respuesta')}
      about={t(
        'What customers asked in the last 30 days that the agent did not know, and then what a model answered. Like messages are grouped.',
        'Lo que preguntaron los clientes en los últimos 30 días y el agente no supo, y después lo que respondió un modelo. Los parecidos van juntos.',
      )}
    >
      <Toggle
        label={t('Leave out what a model answered', 'Omitir lo que respondió un modelo')}
        value={unknownOnly}
        onChange={setUnknownOnly}
      />
      <Loaded query={query}>
        {({ unansweredMessages: groups }) =>
          groups.length > 0 ? (
            <div className="stack tight">{groups.map(row)}</div>
          ) : (
            <Empty icon="check" title={t('Nothing has gone unanswered', 'Nada ha quedado sin respuesta')} />
          )
        }
      </Loaded>
    </Card>
  );
}
