import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Bubble, Composer, Thread } from '../ui/chat.js';
import { mapByIndex } from '../ui/layout.js';
import { Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';

const TRY = gql(`mutation TryBooking($agent: ID!, $message: String!, $session: ID) {
  tryAgent(agent: $agent, message: $message, sessionId: $session) {
    sessionId inputMessage problem { code params message } replies { text buttons }
  }
}`);

/** A chat with an agent as its customers see it, with none of the editor's traces. */
export function Trial({ agent, language }: { agent: string; language: string }): ReactNode {
  const [turns, setTurns] = useState<ResultOf<typeof TRY>['tryAgent'][]>([]);
  const action = useAction();
  const send = async (message: string): Promise<void> => {
    const { tryAgent } = await mutate(TRY, { agent, message, session: turns.at(-1)?.sessionId });
    setTurns((earlier) => [...earlier, tryAgent]);
  };
  const press = (label: string): unknown => action.isPending || action.mutate(() => send(label));
  const opener = language.startsWith('es') ? 'Quiero una cita' : 'I would like an appointment';
  return (
    <div className="chat trial">
      <Thread last={turns.length}>
        {turns.length === 0 && (
          <div className="row end">
            <Button look="primary" icon="send" busy={action.isPending} onClick={() => press(opener)}>
              {opener}
            </Button>
          </div>
        )}
        {mapByIndex(turns, ({ inputMessage, replies, problem }) => (
          <>
            <Bubble side="end" text={inputMessage} />
            {mapByIndex(replies, (reply) => (
              <Bubble side="start" markdown {...reply} onPress={press} />
            ))}
            {problem && <Notice tone="warn">{problemText(problem)}</Notice>}
          </>
        ))}
      </Thread>
      <Composer
        label={t('Write as a customer would', 'Escribe como lo haría un cliente')}
        action={action}
        onSend={send}
      />
    </div>
  );
}
