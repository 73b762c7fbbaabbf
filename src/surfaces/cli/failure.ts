import type { Issue, Problem } from '../../sdk/problem.js';
import { jsonText, oneLine } from './output.js';

/** An error that ends a command: the server's, or the CLI's own, which adds the codes `usage`, `unreachable` and `failed`. */
export class Failure extends Error {
  /** What to do next, in place of what is usual for its code. */
  advice?: string;

  constructor(
    readonly code: string,
    message: string,
    readonly issues: Issue[] = [],
    readonly problem: Omit<Problem, 'message'> = { code, params: {} },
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

/** Prints a failure to standard error, and sets the exit code for it. */
export function report({ code, message, problem, issues, advice }: Failure, asJson: boolean): void {
  process.exitCode = EXIT_CODES[code] ?? 1;
  if (asJson) {
    console.error(jsonText({ error: { code, message, problem, issues } }));
    return;
  }
  const issueLines = issues.map((issue) => (issue.path ? `${issue.path}: ${issue.message}` : issue.message));
  const onlyRepeatsIssues = issueLines[0] !== undefined && message.startsWith(issueLines[0]);
  const lines = [
    `turno: ${code}:${onlyRepeatsIssues ? '' : ` ${oneLine(message)}`}`,
    ...issueLines.map((line) => `  ${oneLine(line)}`),
  ];
  if (code === 'checks_failed')
    lines.push(advice ?? 'Nothing was published. Mend the draft or the checks, or pass --force.');
  console.error(lines.join('\n'));
}
