import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { randomKey } from '../api/once.js';
import { mutate, useAllPages } from '../api/queries.js';
import {
  ChosenCustomer,
  type Customer,
  CustomerField,
  type KnownCustomer,
} from '../bookings/customer-field.js';
import { filledTemplate, templateKey, useTemplates } from '../channels/templates.js';
import { AGENT_NAMES, firstActive } from '../draft/agent-names.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, namesById, SelectField, TextArea, TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';
import { TAKE_OVER } from './conversation.js';

const CREATE_CONTACT = gql(
  `mutation AddAddressee($input: ContactInput!) { createContact(input: $input) { id name phone } }`,
);
const SEND = gql(
  `mutation StartConversation($input: SendMessageInput!) { sendMessage(input: $input) { id } }`,
);
const LATEST = gql(`query StartedConversation($agent: ID, $contact: ID) {
  conversations(agent: $agent, contact: $contact, order: ACTIVITY, first: 1) { nodes { id } }
}`);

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
  const [idempotencyKey] = useState(randomKey);
  const agents = useAllPages(AGENT_NAMES);
  const agent = values.agent || firstActive(agents.data) || '';
  const templates = useTemplates(agent).filter(({ needs }) => !needs);
  const template = templates.find((one) => templateKey(one) === values.template);
  const parameters = template?.parameters.map((key) => filled[key] ?? '') ?? [];

  const send = async (): Promise<void> => {
    const { name, phone } = customer;
    const contact =
      customer.contact ??
      (await request(CREATE_CONTACT, { input: { name: name.trim() || null, phone } })).createContact;
    setCustomer({ ...customer, contact });
    const content = template
      ? { template: { name: template.name, language: template.language, parameters } }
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
        <ChosenCustomer contact={customer.contact} onChange={given ? undefined : setCustomer} />
      ) : (
        <CustomerField value={customer} onChange={setCustomer} needsPhone />
      )}
      <ErrorNotice error={agents.error} />
      <SelectField
        label={t('From the agent', 'Desde el agente')}
        required
        options={namesById(agents.data)}
        {...bind('agent')}
        value={agent}
      />
      {templates.length > 0 && (
        <SelectField
          label={t('WhatsApp template', 'Plantilla de WhatsApp')}
          hint={t(
            "From 24 hours after the customer's last message, WhatsApp takes only a template.",
            'Pasadas 24 horas desde el último mensaje del cliente, WhatsApp solo acepta plantillas.',
          )}
          blank={t('None', 'Ninguna')}
          options={asOptions(templates.map(templateKey))}
          {...bind('template')}
        />
      )}
      {template ? (
        <p className="bubble">{filledTemplate(template, parameters)}</p>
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
