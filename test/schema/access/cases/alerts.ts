import { cases } from '../table.js';

const call = (name, more = '') => ({
  role: 'admin',
  call: ({ id }) => `mutation { ${name}(recipient: "${id}" ${more}) { id } }`,
});

export default cases({
  async fixtures(admin, world) {
    const { channel } = await world.botWith({}, admin);
    // One whose link has been opened, so that no job is looking for its chat.
    const [{ id }] = await world.gateway.sql(
      `with recipient as (
         insert into alert_recipients (id, tenant_id, name, channel_id, chat, events, language, created_at)
         select gen_random_uuid(), tenant_id, 'Eva', id, '7', '["budget.reached"]', 'es', now() from channels where id = $1 returning *),
       event as (
         insert into events (id, tenant_id, type, data) select gen_random_uuid(), tenant_id, 'budget.reached', '{}' from recipient returning id)
       insert into waiting_alerts select tenant_id, recipient.id, event.id from recipient, event returning recipient_id as id`,
      [channel.id],
    );
    return { id, channel: channel.id };
  },
  rows: {
    'Query.alertRecipients': { role: 'admin', namesNothing: true, call: () => '{ alertRecipients { id } }' },
    'Mutation.addAlertRecipient': {
      role: 'admin',
      call: ({ channel }) =>
        `mutation { addAlertRecipient(input: { name: "Luz", channel: "${channel}" }) { id } }`,
    },
    'Mutation.updateAlertRecipient': call('updateAlertRecipient', 'events: ["channel.failed"]'),
    'Mutation.testAlert': call('testAlert'),
    'Mutation.removeAlertRecipient': call('removeAlertRecipient'),
  },
});
