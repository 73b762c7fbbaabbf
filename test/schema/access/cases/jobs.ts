import { cases } from '../table.js';

export default cases({
  async fixtures(admin, world) {
    const [job] = await world.gateway.sql(
      `insert into jobs (kind, key, tenant_id, run_at, failure_id, failed_at, failure)
       select 'remember', gen_random_uuid() || ' ' || gen_random_uuid(), id, 'infinity', gen_random_uuid(), now(), 'It failed.'
       from tenant_registry.tenants where slug = $1 returning failure_id as id`,
      [admin.tenant],
    );
    return job;
  },
  rows: {
    'Query.failedJobs': { role: 'admin', namesNothing: true, call: () => '{ failedJobs { nodes { id } } }' },
    'Mutation.retryJob': { role: 'admin', call: ({ id }) => `mutation { retryJob(job: "${id}") { kind } }` },
  },
});
