import type { Command } from 'commander';
import type { Finding } from '../../../ops/doctor/findings.js';
import { handle, subcommand } from '../../../surfaces/cli/command.js';
import { findServer } from '../../../surfaces/cli/find-server.js';
import { counted, oneLine, progress } from '../../../surfaces/cli/output.js';

/** A line of the doctor's report. One about a tenant's channel or provider has `tenant` and `name`. */
export type Row = Finding & { tenant?: string; name?: string };

/** Beyond this many, the channels and providers that work are only counted, so that the rest fits one screen. */
const MAX_WORKING_SHOWN = 10;
const MARKS = { ok: 'ok  ', warning: 'warn', failed: 'FAIL', skipped: 'skip' };
const LABELS: Record<string, string> = {
  public_url: 'public URL',
  server_provider: 'server model',
  redis: 'Redis',
  secret_key: 'secret key',
};
const LABEL_WIDTH = 12;

export function addDoctorCommand(program: Command): void {
  const command = subcommand(
    program,
    'doctor',
    'Check the database, Redis, clock, zone, public URL, channels and providers, and say what to mend.',
    ['turno doctor', 'turno doctor --tenant clinica --json'],
  );
  handle(command, async ({ flags, show }) => {
    progress('Checking. A provider may take up to 45 s.');
    const server = findServer(process.env, process.cwd(), flags.url);
    const { examine } = await import('./examine.js');
    const checks = await examine(server, flags.tenant ?? (process.env.TURNO_TENANT || undefined));
    const ok = checks.every(({ status }) => status !== 'failed');
    progress('');
    show({ ok, checks }, reportText(checks));
    if (!ok) process.exitCode = 1;
  });
}

function reportText(rows: Row[]): string {
  const working = rows.filter(({ status, name }) => name && status === 'ok');
  const shown: Row[] =
    working.length > MAX_WORKING_SHOWN
      ? [
          ...rows.filter((row) => !working.includes(row)),
          {
            check: 'others',
            status: 'ok',
            message: `${working.length} channels and providers; --json lists them`,
          },
        ]
      : rows;
  const count = (status: Row['status']): number => rows.filter((row) => row.status === status).length;
  const summary = `${counted(count('failed'), 'failure')}, ${counted(count('warning'), 'warning')}.`;
  return [...shown.map(lineOf), '', summary].join('\n');
}

/** One check's line. It is wrapped and never cut, since a message ends with what to do. */
function lineOf({ check, status, message, tenant, name }: Row): string {
  const head = `${MARKS[status]}  ${(LABELS[check] ?? check).padEnd(LABEL_WIDTH)}  `;
  const subject = [tenant, name].filter(Boolean).join(' / ');
  const text = oneLine(subject ? `${subject}: ${message}` : message);
  if (!process.stdout.isTTY) return head + text;
  const room = Math.max(40, (process.stdout.columns || 100) - head.length - 1);
  const lines = text.match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'gu')) ?? [];
  return head + lines.join(`\n${' '.repeat(head.length)}`);
}
