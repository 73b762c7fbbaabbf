import { eventually } from '../../../support/gateway.js';
import { cases } from '../table.js';

const define = (name) =>
  `mutation { defineEntity(input: { name: "${name}", access: CUSTOMER, fields: [{ key: "plate", type: TEXT }, { key: "km", type: NUMBER }] }) { id } }`;
/** A plate is no number, so its executions fail and can be tried again. */
const RULE = `mutation { createBusinessRule(input: {
  entity: "cars", name: "Copy", events: [CREATE], actions: [{ type: SET_FIELD, field: "km", value: "{{plate}}" }] }) { id } }`;
const CREATE = 'mutation { createRecord(entity: "cars", data: { plate: "ABC" }) { id } }';
const FAILED = '{ ruleExecutions(status: FAILED) { nodes { id } } }';

export default cases({
  async fixtures(admin) {
    await admin.graphql(define('cars'));
    const rule = (await admin.graphql(RULE)).createBusinessRule.id;
    const record = (await admin.graphql(CREATE)).createRecord.id;
    const execution = await eventually(async () => (await admin.graphql(FAILED)).ruleExecutions.nodes[0].id);
    return { rule, execution, car: `entity: "cars", record: "${record}"` };
  },
  rows: {
    'Query.entity': { role: 'operator', call: () => '{ entity(entity: "cars") { id } }' },
    'Query.entities': { role: 'operator', namesNothing: true, call: () => '{ entities { nodes { id } } }' },
    'Mutation.defineEntity': { role: 'admin', namesNothing: true, call: () => define('vans') },
    'Mutation.updateEntity': {
      role: 'admin',
      call: () => 'mutation { updateEntity(entity: "cars", input: { name: "Autos" }) { id } }',
    },
    'Query.previewEntityUpdate': {
      role: 'admin',
      call: () => '{ previewEntityUpdate(entity: "cars", input: { name: "Autos" }) { count } }',
    },
    'Mutation.deleteEntity': {
      role: 'admin',
      call: () => 'mutation { deleteEntity(entity: "cars", deleteRecords: true) }',
    },

    'Query.record': { role: 'operator', call: ({ car }) => `{ record(${car}) { data } }` },
    'Query.records': { role: 'operator', call: () => '{ records(entity: "cars") { nodes { id } } }' },
    'Mutation.createRecord': { role: 'operator', call: () => CREATE },
    'Mutation.updateRecord': {
      role: 'operator',
      call: ({ car }) => `mutation { updateRecord(${car}, data: { km: 1 }) { id } }`,
    },
    'Mutation.assignRecord': {
      role: 'operator',
      call: ({ car }) => `mutation { assignRecord(${car}) { id } }`,
    },
    'Mutation.deleteRecord': { role: 'operator', call: ({ car }) => `mutation { deleteRecord(${car}) }` },
    'Mutation.deleteRecords': {
      role: 'operator',
      call: () => 'mutation { deleteRecords(entity: "cars", search: "none", count: 0) }',
    },
    'POST /api/tenants/{slug}/entities/{entity}/import': {
      role: 'operator',
      call: () => ({ params: { entity: 'cars' }, body: 'plate\nXYZ\n' }),
    },
    'POST /api/tenants/{slug}/entities/{entity}/import/preview': {
      role: 'operator',
      call: () => ({ params: { entity: 'cars' }, body: 'plate\nXYZ\n' }),
    },
    'POST /api/tenants/{slug}/entities/import': {
      role: 'admin',
      namesNothing: true,
      call: () => ({ query: { name: 'tyres', access: 'shared' }, body: 'size\nR15\n' }),
    },
    'POST /api/tenants/{slug}/entities/import/preview': {
      role: 'admin',
      namesNothing: true,
      // The name is taken in the tenant, and free in the stranger's.
      call: () => ({ query: { name: 'cars', access: 'shared' }, body: 'size\nR15\n' }),
    },
    'GET /api/tenants/{slug}/entities/{entity}/export': {
      role: 'operator',
      call: () => ({ params: { entity: 'cars' } }),
    },

    'Query.businessRule': {
      role: 'admin',
      call: ({ rule }) => `{ businessRule(rule: "${rule}") { entity { id } } }`,
    },
    'Query.businessRules': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ businessRules { nodes { id } } }',
    },
    'Query.ruleExecutions': { role: 'admin', namesNothing: true, call: () => FAILED },
    'Mutation.createBusinessRule': { role: 'admin', call: () => RULE },
    'Mutation.updateBusinessRule': {
      role: 'admin',
      call: ({ rule }) =>
        `mutation { updateBusinessRule(rule: "${rule}", input: { enabled: false }) { id } }`,
    },
    'Mutation.deleteBusinessRule': {
      role: 'admin',
      call: ({ rule }) => `mutation { deleteBusinessRule(rule: "${rule}") }`,
    },
    'Mutation.retryRuleExecution': {
      role: 'admin',
      call: ({ execution }) => `mutation { retryRuleExecution(execution: "${execution}") { status } }`,
    },
  },
  open: {
    operator: {
      Entity: 'id name slug description access customersMayWrite source fields createdAt updatedAt',
      EntityField: 'key type label description required unique staffOnly default options entity',
      Record: 'id entity data name relatedNames contact createdAt updatedAt',
    },
  },
});
