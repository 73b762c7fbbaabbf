import { day } from '../../features/scheduling/setup.js';
import broadcasts from '../../schema/access/cases/broadcasts.js';
import calendars from '../../schema/access/cases/calendars.js';
import diary from '../../schema/access/cases/diary.js';
import httpTools from '../../schema/access/cases/http-tools.js';
import webhooks from '../../schema/access/cases/webhooks.js';
import { eventually, textsSent } from '../../support/gateway.js';

// A row is `[weakest role, arguments]`. Arguments that are a function name something of the tenant's, so the call
// must be `not_found` for another tenant's key. Plain ones name nothing, and must show that key nothing of this tenant.

const agent =
  (more = {}) =>
  (made) => ({ agentId: made.agent, ...more });
const template =
  (more = {}) =>
  (made) => ({ template: made.template, ...more });
const entity =
  (more = {}) =>
  (made) => ({ entity: made.entity, ...more });
const record =
  (more = {}) =>
  (made) => ({ entity: made.entity, id: made.record, ...more });
const resource =
  (more = {}) =>
  (made) => ({ resource: made.resource, ...more });
const byId =
  (name, more = {}) =>
  (made) => ({ id: made[name], ...more });

const notes =
  (more = {}) =>
  () => ({ slug: 'notes', ...more });

const SET_NAME = [{ type: 'set_field', field: 'name', value: 'Set' }];
const NINE_TO_TEN = [{ from: '09:00', to: '10:00' }];

/** Each group fills a new tenant once. Its rows run in order, so those that delete come last. */
export const GROUPS = {
  contacts: {
    async fill({ admin }) {
      const add = async (name) =>
        (await admin.rest('POST', `/api/tenants/${admin.tenant}/contacts`, { name })).id;
      return { ana: await add('Ana'), bea: await add('Bea') };
    },
    rows: {
      'contacts list': ['operator', {}],
      'contacts get': ['operator', ({ ana }) => ({ contact: ana })],
      'contacts create': ['operator', { name: 'Eva' }],
      'contacts update': ['operator', ({ ana }) => ({ contact: ana, tags: ['vip'] })],
      'contacts import_csv': ['operator', { csv: 'name\nLuz\n' }],
      'contacts preview_csv': ['operator', { csv: 'name\nLuz\n' }],
      'contacts get_consent': ['operator', ({ ana }) => ({ contact: ana })],
      'contacts set_consent': ['operator', ({ ana }) => ({ contact: ana, granted: true, source: 'Form' })],
      'contacts merge': ['operator', ({ ana, bea }) => ({ keep: ana, merge: bea })],
    },
  },
  agents: {
    async fill({ admin }) {
      const made = await admin.createAgent({ rules: [{ type: 'exact', pattern: 'hi', response: 'Hello' }] });
      return { agent: made.id, run: (await admin.run(made, 'hi')).run_id };
    },
    rows: {
      get_agent: ['admin', agent()],
      update_agent: ['admin', agent({ system_prompt: 'One' })],
      'agents list': ['operator', {}],
      'agents get': ['admin', agent()],
      'agents create': ['admin', { name: 'New' }],
      'agents list_templates': ['admin', {}],
      'agents from_template': ['admin', { templateId: 'soporte', name: 'Help' }],
      'agents adopt_preset': ['admin', agent({ preset: 'soporte' })],
      'agents update': ['admin', agent({ system_prompt: 'Two' })],
      'agents publish': ['admin', agent()],
      'agents test': ['admin', agent({ input: 'hi' })],
      'agents try': ['admin', agent({ input: 'hi' })],
      'agents run': ['run', agent({ input: 'hi' })],
      'agents run_checks': ['admin', agent()],
      'agents preview': ['admin', agent()],
      'agents list_versions': ['admin', agent()],
      'agents get_version': ['admin', agent({ versionId: 1 })],
      'agents rollback': ['admin', agent({ versionId: 1 })],
      'agents list_runs': ['operator', {}],
      'agents get_run': ['operator', (made) => ({ run_id: made.run })],
      'agents delete': ['admin', agent()],
    },
  },
  calendars: {
    fill: ({ admin, world }) => calendars.fixtures(admin, world),
    rows: {
      'calendars list': ['operator', {}],
      'calendars connect': ['admin', ({ resource, url }) => ({ resource, kind: 'ics', url })],
      'calendars sync': ['operator', byId('id')],
      'calendars disconnect': ['admin', byId('id')],
    },
  },
  http_tools: {
    fill: ({ admin, world }) => httpTools.fixtures(admin, world),
    rows: {
      'http_tools list': ['admin', {}],
      'http_tools create': [
        'admin',
        { slug: 'stock', description: 'Stock', url: 'http://127.0.0.1/never-called' },
      ],
      'http_tools update': ['admin', ({ httpTool }) => ({ tool: httpTool, enabled: false })],
      'http_tools test': ['admin', ({ httpTool }) => ({ tool: httpTool })],
      'http_tools list_logs': ['admin', ({ httpTool }) => ({ tool: httpTool })],
      'http_tools delete': ['admin', ({ httpTool }) => ({ tool: httpTool })],
    },
  },
  broadcasts: {
    fill: ({ admin, world }) => broadcasts.fixtures(admin, world),
    rows: {
      'broadcasts list': ['operator', {}],
      'broadcasts get': ['operator', ({ sent }) => ({ broadcast: sent })],
      'broadcasts list_recipients': ['operator', ({ sent }) => ({ broadcast: sent, outcome: 'sent' })],
      'broadcasts list_limits': ['operator', {}],
      'broadcasts set_limits': ['admin', ({ channel }) => ({ channel, per_second: 5 })],
      'broadcasts create': ['admin', ({ agent }) => ({ agent, name: 'New', text: 'Hi' })],
      'broadcasts update': [
        'admin',
        ({ agent, draft }) => ({ broadcast: draft, agent, name: 'Newer', text: 'Hi' }),
      ],
      'broadcasts test': ['admin', ({ draft, ana }) => ({ broadcast: draft, contact: ana })],
      'broadcasts start': ['admin', ({ draft }) => ({ broadcast: draft, at: '2100-01-01T10:00:00-03:00' })],
      'broadcasts pause': ['admin', ({ later }) => ({ broadcast: later })],
      'broadcasts cancel': ['admin', ({ later }) => ({ broadcast: later })],
      'broadcasts delete': ['admin', ({ sent }) => ({ broadcast: sent })],
    },
  },
  webhooks: {
    fill: ({ admin, world }) => webhooks.fixtures(admin, world),
    rows: {
      'webhooks list': ['admin', {}],
      'webhooks create': ['admin', { url: 'http://127.0.0.1/never-called', events: ['budget.reached'] }],
      'webhooks update': ['admin', byId('id', { enabled: false })],
      'webhooks test': ['admin', byId('id')],
      'webhooks list_deliveries': ['admin', byId('id')],
      'webhooks replay': ['admin', ({ delivery }) => ({ delivery_id: delivery })],
      'webhooks delete': ['admin', byId('id')],
    },
  },
  ai: {
    fill: async ({ call }) => ({
      template: (await call('ai', { action: 'create_template', name: 'Tone', prompt: 'Be kind.' })).id,
    }),
    rows: {
      'ai list_presets': ['admin', {}],
      'ai install_preset': ['admin', { preset: 'clinica' }],
      'ai list_prices': ['admin', {}],
      'ai set_prices': ['admin', { currency: 'USD', prices: [] }],
      'ai list_templates': ['admin', {}],
      'ai create_template': ['admin', { name: 'Brief', prompt: 'Be brief.' }],
      'ai update_template': ['admin', template({ prompt: 'Be warm.' })],
      'ai render_template': ['admin', template()],
      'ai delete_template': ['admin', template()],
    },
  },
  records: {
    async fill({ call }) {
      const made = async (action, args) => (await call('data', { action, ...args })).id;
      const entity = await made('define_entity', {
        name: 'Pets',
        access: 'shared',
        fields: [{ key: 'name', type: 'text' }],
      });
      return {
        entity,
        record: await made('create', { entity, data: { name: 'Rex' } }),
        rule: await made('create_business_rule', { entity, name: 'Off', enabled: false, actions: SET_NAME }),
      };
    },
    rows: {
      'data list_entities': ['operator', {}],
      'data define_entity': [
        'admin',
        { name: 'Cars', access: 'shared', fields: [{ key: 'plate', type: 'text' }] },
      ],
      'data update_entity': ['admin', entity({ description: 'Animals' })],
      'data preview_update_entity': ['admin', entity({ description: 'Animals' })],
      'data delete_many': ['operator', entity({ search: 'none', count: 0 })],
      'data query': ['operator', entity()],
      'data get': ['operator', record()],
      'data create': ['operator', entity({ data: { name: 'Tom' } })],
      'data update': ['operator', record({ data: { name: 'Max' } })],
      'data import_csv': ['operator', entity({ csv: 'name\nKit\n' })],
      'data preview_csv': ['operator', entity({ csv: 'name\nKit\n' })],
      'data list_business_rules': ['admin', {}],
      'data create_business_rule': ['admin', entity({ name: 'Names', actions: SET_NAME })],
      'data delete_business_rule': ['admin', byId('rule')],
      'data delete': ['operator', record()],
      'data delete_entity': ['admin', entity({ delete_records: true })],
    },
  },
  bookings: {
    async fill({ call }) {
      const made = async (action, args) => (await call('data', { action, ...args })).id;
      const exceptions = [{ from: day(3), hours: NINE_TO_TEN }];
      const resource = await made('create_resource', { name: 'Ana', timezone: 'UTC', exceptions });
      return {
        resource,
        booking: await made('create_booking', { starts_at: `${day(3)}T09:00`, name: 'Luz' }),
        service: await made('create_service', { name: 'Cleaning', minutes: 30 }),
        closure: await made('add_closure', { from: day(20) }),
      };
    },
    rows: {
      'data list_resources': ['admin', {}],
      'data create_resource': ['admin', { name: 'Box', timezone: 'UTC' }],
      'data update_resource': ['admin', resource({ name: 'Ana María' })],
      'data add_exception': ['admin', resource({ from: day(9) })],
      'data available_slots': ['operator', resource()],
      'data list_bookings': ['operator', {}],
      'data create_booking': ['operator', resource({ starts_at: `${day(3)}T09:30`, name: 'Sol' })],
      'data get_booking': ['operator', byId('booking')],
      'data update_booking': ['operator', ({ booking }) => ({ id: booking, attendance: 'confirmed' })],
      'data move_booking': [
        'operator',
        ({ booking }) => ({ id: booking, starts_at: `${day(3)}T09:05`, minutes: 20 }),
      ],
      'data cancel_booking': ['operator', byId('booking')],
      'data list_services': ['operator', {}],
      'data create_service': ['admin', { name: 'Implant', minutes: 90 }],
      'data update_service': ['admin', ({ service }) => ({ service, price: 40 })],
      'data delete_service': ['admin', ({ service }) => ({ service })],
      'data list_closures': ['operator', {}],
      'data add_closure': ['operator', { from: day(21) }],
      'data remove_closure': ['operator', byId('closure')],
      'data get_diary_settings': ['operator', {}],
      'data update_diary_settings': ['admin', { cutoff_minutes: 120 }],
    },
  },
  files: {
    fill: async ({ call }) => ({
      file: (await call('files', { action: 'upload', name: 'hours.txt', base64: 'TmluZQ==' })).id,
    }),
    rows: {
      'files list': ['operator', {}],
      'files get': ['operator', byId('file')],
      'files upload': ['run', { name: 'new.txt', base64: 'VGVu' }],
      'files delete': ['admin', byId('file')],
    },
  },
  knowledge: {
    fill: async ({ call, world }) => {
      const { id } = await call('knowledge', { action: 'add', title: 'Hours', content: 'We open at nine.' });
      await world.gateway.sql('update documents set url = $1 where id = $2', [
        `${world.gateway.url}/gone`,
        id,
      ]);
      return { document: id };
    },
    rows: {
      'knowledge search': ['operator', { query: 'open' }],
      'knowledge list': ['operator', {}],
      'knowledge get': ['operator', byId('document')],
      'knowledge add': ['admin', { title: 'Prices', content: 'Ten.' }],
      // Before its text is replaced, which drops its address.
      'knowledge refresh': ['admin', byId('document')],
      'knowledge replace': ['admin', byId('document', { content: 'We open at ten.' })],
      'knowledge update': ['admin', byId('document', { title: 'Times' })],
      'knowledge delete': ['admin', byId('document')],
    },
  },
  integrations: {
    fill: async () => ({}),
    rows: {
      list_integrations: ['admin', {}],
      install_integration: ['admin', { slug: 'notes', config: { key: 'one-secret' } }],
      configure_integration: ['admin', notes({ config: { key: 'another-secret' } })],
      activate_integration: ['admin', notes()],
      test_integration: ['admin', notes()],
      list_integration_logs: ['admin', notes()],
      deactivate_integration: ['admin', notes()],
      uninstall_integration: ['admin', notes()],
    },
  },
  waitlist: {
    fill: ({ admin, world }) => diary.fixtures(admin, world),
    rows: {
      'data list_waitlist': ['operator', {}],
      'data add_to_waitlist': ['operator', ({ contact }) => ({ contact, name: 'Leo' })],
      'data remove_from_waitlist': ['operator', byId('entry')],
    },
  },
  messages: {
    async fill({ admin, call, world }) {
      const { agent, bot } = await world.botWith({}, admin);
      await bot.post(bot.text(1, 'hello'));
      await textsSent(bot, 1, 1);
      const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
      bot.block(1);
      const { id } = await call('messages', {
        action: 'send',
        agent: agent.id,
        contact: contact.id,
        text: 'Hi',
      });
      await eventually(async () => (await call('messages', { action: 'list_failed' })).messages[0].id);
      return { agent: agent.id, contact: contact.id, message: id };
    },
    rows: {
      'messages send': ['operator', ({ agent, contact }) => ({ agent, contact, text: 'Hi' })],
      'messages get': ['operator', byId('message')],
      'messages list_templates': ['operator', ({ agent }) => ({ agent })],
      'messages list_failed': ['operator', {}],
      'messages retry': ['operator', byId('message')],
      'messages dismiss': ['operator', byId('message')],
    },
  },
  setup: {
    async fill({ admin }) {
      await admin.createAgent();
      return { from: admin.tenant };
    },
    rows: {
      'setup export': ['admin', {}],
      'setup preview': ['admin', { files: [{ path: 'business.json', text: '{"country": "MX"}' }] }],
      'setup apply': ['admin', { files: [{ path: 'business.json', text: '{"country": "MX"}' }] }],
      'setup preview_copy': ['admin', ({ from }) => ({ from })],
      'setup copy': ['admin', ({ from }) => ({ from })],
    },
  },
  conversations: {
    async fill({ admin, call, world }) {
      const { agent, bot } = await world.botWith({}, admin);
      await bot.post(bot.text(1, 'hello'));
      await textsSent(bot, 1, 1);
      const { conversations } = await call('conversations', { action: 'list' });
      return { agent: agent.id, conversation: conversations[0].id };
    },
    rows: {
      'conversations list': ['operator', {}],
      'conversations get': ['operator', byId('conversation')],
      'conversations take_over': ['operator', byId('conversation')],
      'conversations reply': ['operator', byId('conversation', { text: 'Hi' })],
      'conversations hand_back': ['operator', byId('conversation')],
      'conversations report': ['admin', agent({ from: '2020-01-01T00:00:00Z', to: '2100-01-01T00:00:00Z' })],
      'conversations agency_report': ['admin', { from: '2020-01-01T00:00:00Z', to: '2100-01-01T00:00:00Z' }],
      'conversations unanswered': ['admin', agent()],
      'conversations add_example': ['admin', agent({ intent: 'hours', message: 'Open?' })],
      'conversations write_answer': ['admin', agent({ message: 'Parking?', response: 'Yes.' })],
    },
  },
};
