import type { TestResult } from './calls.js';
import type { IntegrationLog } from './entities.js';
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
