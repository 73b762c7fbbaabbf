import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { mutate, useAllPages, useQuery } from '../api/queries.js';
import { type Customer, CustomerField, type KnownCustomer } from '../bookings/customer-field.js';
import { AGENT_NAMES, firstActive } from '../draft/agent-names.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { FormDialog } from '../ui/dialog.js';
import { namesById, SelectField, TextArea, TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';

const TEMPLATES = gql(`query MessageTemplates($agent: ID!) {
  messageTemplates(agent: $agent) { name language text parameters needs }
}`);
const CREATE_CONTACT = gql(
  `mutation AddAddressee($input: ContactInput!) { createContact(input: $input) { id name phone } }`,
);
const SEND = gql(
  `mutation StartConversation($input: SendMessageInput!) { sendMessage(input: $input) { id } }`,
);
const LATEST = gql(`query StartedConversation($agent: ID, $contact: ID) {
  conversations(agent: $agent, contact: $contact, order: ACTIVITY, first: 1) { nodes { id } }
}`);
const TAKE_OVER = gql(`mutation TakeStarted($id: ID!) { takeOver(conversation: $id) { id } }`);

/** A dialog that writes first to a contact, or to a new phone, and then opens the conversation. */
export function StartConversation({
  contact: given,
  agent: suggested = '',
}: {
  contact?: KnownCustomer;
  agent?: string;
}): ReactNode {
  const [customer, setCustomer] = useState<Customer>({ contact: given, name: '', phone: '' });
  const [values, bind] = useForm({ agent: suggested, text: '', template: '', answerMyself: true });
  const [filled, setFilled] = useState<Record<string, string>>({});
  // Sending is one step of several, so pressing again after a later one failed must not send again.
  const [idempotencyKey] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'));
  const agents = useAllPages(AGENT_NAMES);
  const agent = values.agent || firstActive(agents.data) || '';
  const templates = new Map(
    useQuery(TEMPLATES, agent ? { agent } : null)
      .data?.messageTemplates.filter(({ needs }) => !needs)
      .map((one) => [`${one.name} (${one.language})`, one]),
  );
  const template = templates.get(values.template);

  const send = async (): Promise<void> => {
    const { name, phone } = customer;
    const contact =
      customer.contact ??
      (await request(CREATE_CONTACT, { input: { name: name.trim() || null, phone } })).createContact;
    setCustomer({ ...customer, contact });
    const content = template
      ? {
          template: {
            name: template.name,
            language: template.language,
            parameters: template.parameters.map((key) => filled[key] ?? ''),
          },
        }
      : { text: values.text };
    await mutate(SEND, { input: { agent, contact: contact.id, idempotencyKey, ...content } });
    const [started] = (await request(LATEST, { agent, contact: contact.id })).conversations.nodes;
    if (!started) return;
    if (values.answerMyself) await mutate(TAKE_OVER, { id: started.id });
    navigate(`/inbox/all/${started.id}`);
  };

  return (
    <FormDialog
      title={t('New conversation', 'Nueva conversación')}
      verb={t('Send', 'Enviar')}
      onSubmit={send}
    >
      {customer.contact ? (
        <div className="item">
          <div className="grow">
            <strong>{customer.contact.name ?? customer.contact.sender}</strong>
            <small>{customer.contact.phone}</small>
          </div>
          {!given && (
            <Button onClick={() => setCustomer({ name: '', phone: '' })}>
              {t('Someone else', 'Otro cliente')}
            </Button>
          )}
        </div>
      ) : (
        <CustomerField value={customer} onChange={setCustomer} />
      )}
      <ErrorNotice error={agents.error} />
      <SelectField
        label={t('From the agent', 'Desde el agente')}
        required
        options={namesById(agents.data)}
        {...bind('agent')}
        value={agent}
      />
      {templates.size > 0 && (
        <SelectField
          label={t('WhatsApp template', 'Plantilla de WhatsApp')}
          hint={t(
            "From 24 hours after the customer's last message, WhatsApp takes only a template.",
            'Pasadas 24 horas desde el último mensaje del cliente, WhatsApp solo acepta plantillas.',
          )}
          blank={t('None', 'Ninguna')}
          options={Object.fromEntries([...templates.keys()].map((key) => [key, key]))}
          {...bind('template')}
        />
      )}
      {template ? (
        <p className="bubble">{template.text.replace(/\{\{(\w+)\}\}/g, (gap, key) => filled[key] || gap)}</p>
      ) : (
        <TextArea label={t('Message', 'Mensaje')} required {...bind('text')} />
      )}
      {template?.parameters.map((key) => (
        <TextField
          key={key}
          label={t(`Text for {{${key}}}`, `Texto para {{${key}}}`)}
          required
          value={filled[key]}
          onChange={(value) => setFilled({ ...filled, [key]: value })}
        />
      ))}
      <Toggle
        label={t('I will answer them myself', 'Responderé yo')}
        hint={t('Otherwise the agent gets their answer.', 'Si no, su respuesta le llega al agente.')}
        {...bind('answerMyself')}
      />
    </FormDialog>
  );
}
