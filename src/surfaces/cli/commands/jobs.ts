import type { Command } from 'commander';
import { handle, subcommand, wholeNumber } from '../command.js';
import { PAGE_INFO } from '../graphql.js';
import { localTime } from '../output.js';

const JOB = 'id kind key reason failedAt';

export function addJobCommands(program: Command): void {
  const jobs = subcommand(program, 'jobs', 'See the background work that failed, and run it again.', [
    'turno jobs list',
  ]);

  handle<{ limit: number }>(
    subcommand(jobs, 'list', 'List the jobs whose last attempt failed, newest first.', [
      'turno jobs list',
    ]).option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String) { result: failedJobs(first: $first, after: $after) { nodes { ${JOB} } ${PAGE_INFO} } }`,
        { first: flags.limit },
      );
      showTable(
        rows,
        ({ id, failed_at, kind, reason }) => ({ id, failed: localTime(failed_at), kind, reason }),
        'No job has failed.',
      );
    },
  );

  handle(
    subcommand(jobs, 'retry <job>', 'Run a failed job again.', ['turno jobs retry $JOB_ID']),
    async ({ api, show }, id) => {
      const job = await api.graphql(`mutation ($id: ID!) { result: retryJob(job: $id) { ${JOB} } }`, { id });
      show(job, `The ${job.kind} job is due again.`);
    },
  );
}
