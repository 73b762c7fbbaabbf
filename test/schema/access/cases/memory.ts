import { cases } from '../table.js';

export default cases({
  async fixtures(admin, { gateway }) {
    const { run_id } = await admin.run(await admin.createAgent(), 'Hello');
    const [memory] = await gateway.sql(
      `insert into memories (id, tenant_id, agent_id, contact_id, facts, bookmarks, revision, created_at, updated_at)
       select gen_random_uuid(), tenant_id, agent_id, contact_id, '["Likes mornings"]', '[]', 1, now(), now()
       from runs where id = $1 returning id`,
      [run_id],
    );
    return memory;
  },
  rows: {
    'Query.memories': { role: 'admin', namesNothing: true, call: () => '{ memories { nodes { facts } } }' },
    'Mutation.deleteMemory': {
      role: 'admin',
      call: ({ id }) => `mutation { deleteMemory(memory: "${id}") { facts } }`,
    },
  },
});
