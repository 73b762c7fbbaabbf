import type { TestResult } from './calls.js';
import { type HttpTool, httpToolName, type IntegrationLog } from './entities.js';
import type { Trial } from './http/calls.js';
import { fileOf } from './http/input.js';
import type { IntegrationView } from './view.js';

export type IntegrationJson = ReturnType<typeof integrationJson>;
export type LogLineJson = ReturnType<typeof logLineJson>;

export function integrationJson(view: IntegrationView) {
  return {
    slug: view.slug,
    name: view.name,
    description: view.description,
    version: view.version,
    installed_version: view.installedVersion,
    status: view.status,
    status_reason: view.statusReason,
    consecutive_failures: view.consecutiveFailures,
    config_schema: view.configSchema,
    config: view.config,
    secrets_set: view.secretsSet,
    tools: view.tools.map(({ inputSchema, ...tool }) => ({ ...tool, input_schema: inputSchema })),
  };
}

export function logLineJson({ event, level, tool, message, durationMs, createdAt }: IntegrationLog) {
  return {
    event,
    level,
    tool: tool ?? null,
    message,
    duration_ms: durationMs ?? null,
    created_at: createdAt.toISOString(),
  };
}

export function testResultJson({ ok, message, durationMs }: TestResult) {
  return { ok, message, duration_ms: durationMs };
}

export function httpToolJson(tool: HttpTool) {
  return {
    id: tool.id,
    name: httpToolName(tool),
    ...fileOf(tool),
    missing_headers: tool.missingHeaders,
    enabled: tool.status === 'active',
    status_reason: tool.statusReason ?? null,
    consecutive_failures: tool.failures,
  };
}

export function trialJson({ ok, problem, url, body, status, response, result, durationMs }: Trial) {
  return { ok, problem, url, body, status, response, result, duration_ms: durationMs };
}
