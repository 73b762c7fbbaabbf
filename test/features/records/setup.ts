import { lastUserText } from '../../fakes/openai.js';

export const DEFINE = 'mutation ($input: EntityInput!) { defineEntity(input: $input) { id slug } }';
export const CHANGE =
  'mutation ($entity: ID!, $input: EntityPatch!) { updateEntity(entity: $entity, input: $input) { name } }';
export const CREATE =
  'mutation ($entity: ID!, $data: JSON!, $contact: ID) { createRecord(entity: $entity, data: $data, contact: $contact) { id data } }';
export const UPDATE =
  'mutation ($entity: ID!, $record: ID!, $data: JSON!) { updateRecord(entity: $entity, record: $record, data: $data) { id data } }';
export const DELETE =
  'mutation ($entity: ID!, $record: ID!) { deleteRecord(entity: $entity, record: $record) }';
export const LIST = `query ($entity: ID!, $filters: [RecordFilterInput!], $sort: RecordSortInput, $search: String, $timezone: String, $first: Int = 100, $after: String) {
  records(entity: $entity, filters: $filters, sort: $sort, search: $search, timezone: $timezone, first: $first, after: $after) {
    totalCount nodes { id data createdAt contact { sender } } pageInfo { hasNextPage endCursor }
  }
}`;

export const field = (key, type = 'TEXT', rest = {}) => ({ key, type, ...rest });

/** A new tenant, with short forms of the calls that most tests make. */
export async function business(world) {
  const admin = await world.root.newTenant();
  const list = async (entity, rest = {}) => (await admin.graphql(LIST, { entity, ...rest })).records;
  return {
    admin,
    list,
    define: async (name, fields, rest = {}) =>
      (await admin.graphql(DEFINE, { input: { name, access: 'SHARED', fields, ...rest } })).defineEntity,
    create: async (entity, data, contact?) =>
      (await admin.graphql(CREATE, { entity, data, contact })).createRecord,
    update: async (entity, record, data) =>
      (await admin.graphql(UPDATE, { entity, record, data })).updateRecord,
    /** The data of an entity's records, oldest first. */
    rows: async (entity) => (await list(entity)).nodes.map(({ data }) => data).reverse(),
    contactId: async (sender) =>
      (
        await admin.graphql('query ($sender: String) { contacts(sender: $sender) { nodes { id } } }', {
          sender,
        })
      ).contacts.nodes[0].id,
    upload: (entity, file, options = '') =>
      admin.request('POST', `/api/tenants/${admin.tenant}/entities/${entity}/import?${options}`, file, {
        'content-type': 'text/csv',
      }),
    download: (entity) => admin.rest('GET', `/api/tenants/${admin.tenant}/entities/${entity}/export`),

    /** Has the model make one call in a turn of `who`, and gives what the model was told. */
    async call(agent, who, name, input = {}) {
      world.provider.answer((body) => {
        const last = body.messages.at(-1);
        return last.role === 'tool' ? last.content : { calls: [JSON.parse(lastUserText(body))] };
      });
      const message = JSON.stringify({ name, arguments: input });
      await admin.run(agent, message, { external_ref: who, staff: who === 'staff' });
      return JSON.parse(world.provider.requests.at(-1).body.messages.at(-1).content);
    },
  };
}
