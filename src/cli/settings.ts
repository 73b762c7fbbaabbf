import { existsSync } from 'node:fs';
import { type Config, loadConfig } from '../config.js';
import { messageOf, StartupError } from '../platform/errors.js';

export function fail(reason: string): never {
  console.error(`turno: ${reason}`);
  process.exit(1);
}

export function readSettings(): Config {
  if (existsSync('.env')) process.loadEnvFile();
  return loadConfig(process.env);
}

/** Runs a job that opens the database itself, with the settings of `serve`, and says why if it fails. */
export async function maintain(job: string, work: (config: Config) => Promise<void>): Promise<void> {
  try {
    await work(readSettings());
  } catch (error) {
    if (!(error instanceof StartupError)) fail(`${job} failed: ${messageOf(error)}.`);
    // Redis or another folder, which a start would be told to use, is no way out for these jobs.
    fail(error.message.replace(/^(Another Turno process .*?\.) .*/, '$1 Stop every gateway first.'));
  }
}
