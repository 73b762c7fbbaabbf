import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../platform/errors.js';
import { describeIssue } from '../catalog.js';
import type { HandlerAccess } from '../handlers/invoke.js';
import { type Definition, type Handler, readIntegration } from '../manifest.js';
import { checkSettings, type Settings } from '../settings.js';
import { CASES_FILE, type CannedResponse, type Cases, readCases, sampleOf } from './cases.js';
import { inspectSources } from './sources.js';
import { GUARD_MS, TestRunner, type Trial } from './test-runner.js';

const CHECKS = {
  manifest: ['Structural', 'The manifest is valid'],
  files: ['Structural', 'Its files exist, inside the folder'],
  imports: ['Structural', 'No forbidden imports'],
  exports: ['Structural', 'Handlers load, and export a function'],
  tables: ['Functional', 'Migrations run'],
  success: ['Functional', 'Tools give a JSON result'],
  errors: ['Functional', 'A failing service gives an IntegrationError'],
  guard: ['Functional', `Tools answer within ${GUARD_MS / 1000} s`],
  sql: ['Security', 'No direct SQL'],
  search_path: ['Security', 'No SET search_path'],
  foreign_config: ['Security', "No other integration's config"],
  migrations: ['Security', 'Migrations keep to their own tables'],
  secrets: ['Security', 'No secret in a result, error or log'],
} as const;

type CheckId = keyof typeof CHECKS;
/** The faults that each check found. One that could not run has no entry. */
type Faults = Partial<Record<string, string[]>>;

/** One line of the report on an integration's tests. */
export interface Check {
  level: string;
  title: string;
  /** Null when an earlier failure kept it from running. */
  faults: string[] | null;
}

const ANY_SUCCESS: CannedResponse = { status: 200, headers: {}, body: { id: '1', ok: true } };
const OUTAGE: CannedResponse = { status: 500, headers: {}, body: '<html>Internal Server Error</html>' };

/** Tests an integration's folder. Every `fetch` of its handlers gets a canned response. */
export async function testIntegrationFolder(folder: string): Promise<Check[]> {
  const faults: Faults = {};
  await examine(folder, faults);
  return Object.entries(CHECKS).map(([id, [level, title]]) => ({ level, title, faults: faults[id] ?? null }));
}

async function examine(folder: string, faults: Faults): Promise<void> {
  const begin = (...ids: CheckId[]): void => {
    for (const id of ids) faults[id] ??= [];
  };
  const fail = (id: CheckId, message: string): void => {
    faults[id] = [...new Set([...(faults[id] ?? []), message])];
  };

  const { definition, problems } = await readIntegration(folder);
  begin('manifest');
  if (!problems.some(({ about }) => about === 'manifest')) begin('files');
  for (const problem of problems) {
    fail(problem.message.includes('search_path') ? 'search_path' : problem.about, describeIssue(problem));
  }
  if (!definition) return;

  const handlers = [...definition.tools, ...(definition.healthCheck ? [definition.healthCheck] : [])];
  begin('migrations', 'imports', 'sql', 'search_path', 'foreign_config');
  const findings = inspectSources(
    definition.folder,
    handlers.map(({ file }) => file),
  );
  for (const { rule, message } of findings) fail(rule, message);
  // Such code could reach the real network or disk, so it is not run.
  if (findings.length > 0) return;

  let plan: Cases & { config: Settings };
  try {
    const { config, cases } = readCases(definition);
    plan = {
      cases,
      config: config ? checkSettings(definition, config) : Object(sampleOf(definition.configSchema)),
    };
  } catch (error) {
    return fail('success', `${CASES_FILE}: ${messageOf(error)}`);
  }

  const runner = new TestRunner(definition, plan.config);
  try {
    begin('exports');
    for (const handler of handlers) {
      const { failure } = await runner.load(handler);
      if (failure) fail('exports', `${relative(definition.folder, handler.file)}: ${failure.message}`);
    }
    if (faults.exports?.length) return;
    begin('tables');
    await runner.migrate().catch((error: unknown) => fail('tables', messageOf(error)));
    if (faults.tables?.length) return;
    begin('success', 'errors', 'guard', 'secrets');
    await exercise(definition, plan.cases, runner, fail);
  } finally {
    await runner.close();
  }
}

async function exercise(
  { tools, healthCheck }: Definition,
  cases: Cases['cases'],
  runner: TestRunner,
  fail: (id: CheckId, message: string) => void,
): Promise<void> {
  /** Gives null when the trial has failed already, whatever was expected of it. */
  async function attempt(
    id: CheckId,
    label: string,
    handler: Handler,
    input: unknown,
    responses: CannedResponse[],
  ): Promise<Trial | null> {
    const trial = await runner.call(handler, input, canned(responses));
    if (trial.leaked)
      fail('secrets', `${label}: gave or logged a secret, which the gateway would have to take out`);
    if (trial.timedOut) fail('guard', `${label}: ${trial.failure?.message}`);
    else if (trial.failure && !trial.failure.foreseen) fail(id, `${label}: ${trial.failure.message}`);
    else return trial;
    return null;
  }

  for (const [index, { tool: slug, input, responses, result, error }] of cases.entries()) {
    const label = `cases[${index}] (${slug})`;
    const id = error === undefined ? 'success' : 'errors';
    const tool = tools.find((each) => each.slug === slug);
    const issues = tool?.checkInput(input).map(describeIssue) ?? ['there is no such tool'];
    for (const issue of issues) fail(id, `${label}: ${issue}`);
    const trial = tool && issues.length === 0 ? await attempt(id, label, tool, input, responses) : null;
    if (!trial) continue;
    const got = trial.failure ? `the error "${trial.failure.message}"` : JSON.stringify(trial.result);
    if (error !== undefined) {
      if (!trial.failure?.message.includes(error))
        fail(id, `${label}: expected an error with "${error}", got ${got}`);
    } else if (trial.failure || (result !== undefined && !isDeepStrictEqual(trial.result, result))) {
      fail(id, `${label}: expected ${JSON.stringify(result) ?? 'a result'}, got ${got}`);
    }
  }

  for (const tool of tools) {
    const own = cases.find((each) => each.tool === tool.slug && each.error === undefined);
    const input = own?.input ?? sampleOf(tool.inputSchema);
    // A handler may well refuse a made-up input or response, as long as it does so with an IntegrationError.
    if (!own && !(await attempt('success', `${tool.slug}, with a made-up input`, tool, input, []))) continue;
    await attempt('errors', `${tool.slug}, when the service answers 500`, tool, input, [OUTAGE]);
  }
  if (healthCheck)
    await attempt('errors', 'healthCheck, when the service answers 500', healthCheck, {}, [OUTAGE]);
}

/** The last response is repeated. */
function canned(responses: CannedResponse[]): HandlerAccess['fetch'] {
  let served = 0;
  return async () => {
    const { body, ...init } = responses[served++] ?? responses.at(-1) ?? ANY_SUCCESS;
    return body === undefined || typeof body === 'string'
      ? new Response(body, init)
      : Response.json(body, init);
  };
}
