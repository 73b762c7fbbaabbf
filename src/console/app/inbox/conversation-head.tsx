import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, thenRest, useAction, useQuery } from '../api/queries.js';
import { networkName } from '../contacts/contact.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { ErrorNotice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import { type Conversation, customerName, staffName, TAKE_OVER } from './conversation.js';
import { HandoffBadge } from './handoff-badge.js';

const MEMBERS = gql(`query Assignees { members { id name isMe } }`);

const HAND_BACK = gql(`mutation HandBack($id: ID!) { handBack(conversation: $id) { id } }`);
const CLOSE = gql(
  `mutation CloseConversation($id: ID!, $through: Int) { closeConversation(conversation: $id, through: $through) { id } }`,
);
const ASSIGN = gql(
  `mutation Assign($id: ID!, $to: ID) { assignConversation(conversation: $id, to: $to) { id } }`,
);

/** Who a conversation is with, and what can be done with it as a whole. */
export function ConversationHead({
  conversation,
  back,
  children,
}: {
  conversation: Conversation;
  back: string;
  children: ReactNode;
}): ReactNode {
  const { id, handoff, agent, assignee, closed, waitingSince, isGroup, received } = conversation;
  const action = useAction();
  const others = useQuery(MEMBERS, {}).data?.members.filter(({ isMe }) => !isMe) ?? [];
  const isListed = !assignee || assignee.isMe || others.some((member) => member.id === assignee.id);
  const act = (work: () => Promise<unknown>) => ({
    disabled: action.isPending,
    onClick: () => action.mutate(() => thenRest(work())),
  });
  const facts = [
    networkName(conversation.externalType),
    isGroup && t('Group', 'Grupo'),
    agent.name,
    handoff?.problem && problemText(handoff.problem),
    waitingSince && !handoff && t('The agent answers meanwhile', 'Mientras tanto responde el agente'),
  ];
  return (
    <div className="chat-head">
      <div className="row">
        <span className="on-phone">
          <Button icon="left" label={t('Back', 'Volver')} onClick={() => navigate(back)} />
        </span>
        <div className="grow">
          <h2>
            {customerName(conversation)} <HandoffBadge conversation={conversation} />
          </h2>
          <small>{facts.filter(Boolean).join(' · ')}</small>
        </div>
        {children}
      </div>
      <div className="row doings">
        <select
          aria-label={t('Assigned to', 'Asignada a')}
          value={assignee?.isMe ? 'me' : (assignee?.id ?? '')}
          onChange={({ target: { value } }) => action.mutate(() => mutate(ASSIGN, { id, to: value || null }))}
        >
          <option value="">{t('Unassigned', 'Sin asignar')}</option>
          <option value="me">{t('Mine', 'Mía')}</option>
          {[...others, ...(isListed ? [] : [assignee])].map((member) => (
            <option key={member.id} value={member.id}>
              {staffName(member.name)}
            </option>
          ))}
        </select>
        {!handoff?.operator && (
          <Button look="primary" {...act(() => mutate(TAKE_OVER, { id }))}>
            {t('Take over', 'Atender yo')}
          </Button>
        )}
        {handoff?.operator && (
          <Button {...act(() => mutate(HAND_BACK, { id }))}>
            {t('Hand back to the agent', 'Devolver al agente')}
          </Button>
        )}
        {closed ? (
          <Button {...act(() => mutate(ASSIGN, { id, to: 'me' }))}>{t('Reopen', 'Reabrir')}</Button>
        ) : (
          <Button {...act(() => mutate(CLOSE, { id, through: received }))}>{t('Close', 'Cerrar')}</Button>
        )}
      </div>
      <ErrorNotice error={action.error} />
    </div>
  );
}
