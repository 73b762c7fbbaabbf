import { type Command, InvalidArgumentError } from 'commander';
import { handle, subcommand } from '../command.js';
import { Failure } from '../failure.js';
import { writeOutput } from '../input.js';
import { details, table } from '../output.js';

const FIGURES = `tenantSlug conversations messages withoutPerson withoutPersonShare handoffs handoffsAnswered
  firstReplySeconds slowFirstReplySeconds bookingsMade bookingsMadeInChat bookingsMoved bookingsCancelled bookingsMissed
  bookingsAttended tokens cost knownCost testTokens testCost currency`;

interface Period {
  from?: string;
  to?: string;
}

function day(text: string): string {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time) || !new Date(time).toISOString().startsWith(text))
    throw new InvalidArgumentError('It must be a day, such as 2027-03-01.');
  return text;
}

/** From the start of one day to the end of another, on this machine's clock. */
function periodOf({ from, to }: Period): Required<Period> {
  const end = to ? new Date(`${to}T24:00`) : new Date();
  const start = from ? new Date(`${from}T00:00`) : new Date(end.getTime() - 30 * 86_400_000);
  return { from: start.toISOString(), to: end.toISOString() };
}

const withPeriod = (command: Command): Command =>
  command
    .option('--from <day>', 'the first day; 30 days before the end if left out', day)
    .option('--to <day>', 'the last day; up to now if left out', day);

const money = (amount: number | null, currency: string | null): string =>
  amount === null ? 'unknown' : `${amount} ${currency ?? ''}`.trim();
const percent = (share: number | null): string => (share === null ? '-' : `${Math.round(share * 100)}%`);

export function addReportCommands(program: Command): void {
  const reports = subcommand(program, 'reports', 'See what the agents did, and what it cost.', [
    'turno reports show --from 2027-03-01 --to 2027-03-31',
  ]);

  handle<Period>(
    withPeriod(
      subcommand(reports, 'show [agent]', "Show a period's figures.", ['turno reports show clinica']),
    ),
    async ({ api, flags, show }, agent?: string) => {
      const report = await api.graphql(
        `query ($from: DateTime!, $to: DateTime!, $agent: ID) { result: report(from: $from, to: $to, agent: $agent) { ${FIGURES} } }`,
        { ...periodOf(flags), agent },
      );
      const seconds = report.first_reply_seconds;
      show(
        report,
        details({
          conversations: report.conversations,
          'without a person': percent(report.without_person_share),
          handoffs: `${report.handoffs}, ${report.handoffs_answered} answered`,
          'first reply': seconds === null ? '-' : `${seconds} s`,
          bookings: `${report.bookings_made} made, ${report.bookings_moved} moved, ${report.bookings_cancelled} cancelled, ${report.bookings_missed} missed`,
          cost: `${money(report.cost, report.currency)}, for ${report.tokens} tokens`,
          tests: `${money(report.test_cost, report.currency)}, for ${report.test_tokens} tokens`,
        }),
      );
    },
  );

  handle<Period>(
    withPeriod(
      subcommand(reports, 'tenants', "Show a period's figures for each tenant.", ['turno reports tenants']),
    ),
    async ({ api, flags, show }) => {
      const agency = await api.graphql(
        `query ($from: DateTime!, $to: DateTime!) {
          result: agencyReport(from: $from, to: $to) { tenants { ${FIGURES} } total { ${FIGURES} } } }`,
        periodOf(flags),
      );
      const text = table(
        [...agency.tenants, agency.total],
        (report) => ({
          tenant: report.tenant_slug ?? '(total)',
          conversations: report.conversations,
          alone: percent(report.without_person_share),
          handoffs: report.handoffs,
          bookings: report.bookings_made,
          cost: money(report.cost, report.currency),
        }),
        'There are no tenants.',
      );
      show(agency, text);
    },
  );

  handle<Period & { tenants?: boolean; output?: string }>(
    withPeriod(
      subcommand(reports, 'export [agent]', "Write a period's figures as CSV.", [
        'turno reports export --tenants -o march.csv --from 2027-03-01 --to 2027-03-31',
      ]),
    )
      .option('--tenants', 'a row for each tenant, and their total')
      .option('-o, --output <file>', 'a file, in place of standard output'),
    async ({ api, flags }, agent?: string) => {
      if (agent && flags.tenants)
        throw new Failure('usage', '--tenants covers all agents, so it takes none.');
      const query = new URLSearchParams({ ...periodOf(flags), ...(agent && { agent }) });
      const path = await api.tenantPath(`/reports${flags.tenants ? '/agency' : ''}/export?${query}`);
      writeOutput(flags.output, await api.send('GET', path));
    },
  );
}
