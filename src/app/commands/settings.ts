import { existsSync } from 'node:fs';
import { codeOf, StartupError } from '../../platform/errors.js';
import { configureNetwork } from '../../platform/network.js';
import { briefCause, postgresProblem } from '../../platform/postgres-problems.js';
import { type Config, loadConfig } from '../config.js';

/** Prints the reason and ends the process with exit code 1. */
export function fail(reason: string): never {
  console.error(`turno: ${reason}`);
  process.exit(1);
}

/** Reads `.env` and the environment, and sets the process up by them. `adjust` may replace some before they are checked. */
export function readSettings(adjust = (environment: NodeJS.ProcessEnv) => environment): Config {
  try {
    if (existsSync('.env')) process.loadEnvFile();
  } catch (error) {
    throw new StartupError(`Cannot read .env (${codeOf(error)}); make it a file that this user may read.`);
  }
  // Node takes an empty TZ for a zone with no name.
  if (process.env.TZ?.trim() === '') delete process.env.TZ;
  const config = loadConfig(adjust(process.env));
  configureNetwork();
  return config;
}

/** Why `job` failed and what to do, in one line with no password, whatever was thrown. */
export function explain(job: string, error: unknown): string {
  if (error instanceof StartupError) return error.message;
  const known = process.env.DATABASE_URL && postgresProblem(error);
  if (known) return known;
  const cause = briefCause(error).replace(/:\/\/\S*@/g, '://');
  const place = error instanceof Error ? /^ +at (.*)/m.exec(error.stack ?? '')?.[1] : undefined;
  return process.env.TURNO_LOG_LEVEL === 'debug' && place
    ? `${job} failed: ${cause}, in ${place}; mend that, or report it as a bug.`
    : `${job} failed: ${cause}; mend that, or set TURNO_LOG_LEVEL=debug to see where.`;
}

/** Runs `work`. If it fails, even by an error that nothing catches, the process ends with one line. */
export async function orFail<Result>(
  work: () => Promise<Result>,
  reason: (error: unknown) => string,
): Promise<Result> {
  const stop = (error: unknown): never => fail(reason(error));
  process.on('uncaughtException', stop);
  const result = await work().catch(stop);
  process.off('uncaughtException', stop);
  return result;
}

/** Runs a job that opens the database itself, with the settings of `serve`, and says why if it fails. */
export function maintain(job: string, work: (config: Config) => Promise<void>): Promise<void> {
  return orFail(
    async () => work(readSettings()),
    // Redis or another folder, which a start would be told to use, is no way out for these jobs.
    (error) =>
      explain(job, error).replace(/^(Another Turno process .*?\.) .*/, '$1 Stop every gateway first.'),
  );
}
