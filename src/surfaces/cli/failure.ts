import type { Issue } from '../../platform/errors.js';
import { jsonText, oneLine } from './output.js';

/** The server's refusal as it came, or the CLI's own, whose codes are `usage`, `unreachable` and `failed`. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly issues: Issue[] = [],
  ) {
    super(message);
  }
}

export const USAGE_EXIT_CODE = 2;

const EXIT_CODES: Record<string, number> = {
  usage: USAGE_EXIT_CODE,
  unauthorized: 3,
  forbidden: 3,
  not_found: 4,
  unreachable: 5,
  unavailable: 5,
  session_busy: 5,
  rate_limited: 5,
};

export function report({ code, message, issues }: Failure, asJson: boolean): void {
  process.exitCode = EXIT_CODES[code] ?? 1;
  if (asJson) {
    console.error(jsonText({ error: { code, message, issues } }));
    return;
  }
  const faults = issues.map((issue) => (issue.path ? `${issue.path}: ${issue.message}` : issue.message));
  const onlyRepeatsFaults = faults[0] !== undefined && message.startsWith(faults[0]);
  const lines = [
    `turno: ${code}:${onlyRepeatsFaults ? '' : ` ${oneLine(message)}`}`,
    ...faults.map((fault) => `  ${oneLine(fault)}`),
  ];
  if (code === 'checks_failed')
    lines.push('Nothing was published. Mend the draft or the checks, or pass --force.');
  console.error(lines.join('\n'));
}
