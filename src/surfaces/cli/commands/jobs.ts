import type { Command } from 'commander';
import { PAGE_INFO } from '../api.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { localTime, table } from '../output.js';

const JOB = 'id kind key reason failedAt';

interface FailedJob {
  id: string;
  kind: string;
  key: string;
  reason: string;
  failed_at: string;
}

export function addJobCommands(program: Command): void {
  const jobs = subcommand(program, 'jobs', 'See the background work that failed, and run it again.', [
    'turno jobs list',
  ]);

  handle<{ limit: number }>(
    subcommand(jobs, 'list', 'List the jobs whose last attempt failed, newest first.', [
      'turno jobs list',
    ]).option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, show }) => {
      const rows = await api.list<FailedJob>(
        `query ($first: Int, $after: String) { result: failedJobs(first: $first, after: $after) { nodes { ${JOB} } ${PAGE_INFO} } }`,
        {},
        flags.limit,
      );
      const text = table(
        rows,
        {
          id: (job) => job.id,
          failed: (job) => localTime(job.failed_at),
          kind: (job) => job.kind,
          reason: (job) => job.reason,
        },
        'No job has failed.',
      );
      show(rows, text);
    },
  );

  handle(
    subcommand(jobs, 'retry <job>', 'Run a failed job again.', ['turno jobs retry $JOB_ID']),
    async ({ api, show }, id) => {
      const job = await api.graphql<FailedJob>(
        `mutation ($id: ID!) { result: retryJob(job: $id) { ${JOB} } }`,
        { id },
      );
      show(job, `The ${job.kind} job is due again.`);
    },
  );
}
