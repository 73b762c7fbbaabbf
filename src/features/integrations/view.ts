import type { Cipher } from '../../platform/cipher.js';
import type { Installation, IntegrationStatus } from './entities.js';
import type { JsonSchema } from './json-schema.js';
import type { Definition, IntegrationTool } from './manifest.js';
import { openSettings, type Settings, secretFieldsOf } from './settings.js';

export type ToolView = Pick<IntegrationTool, 'id' | 'slug' | 'name' | 'description' | 'inputSchema'>;

/** An integration as one tenant sees it. It holds no secret and no path, so a surface may show all of it. */
export interface IntegrationView {
  slug: string;
  name: string;
  description: string;
  version: string | null;
  configSchema: JsonSchema | null;
  tools: ToolView[];
  status: IntegrationStatus;
  statusReason: string | null;
  installedVersion: string | null;
  config: Settings | null;
  secretsSet: string[];
  configuredAt: Date | null;
  consecutiveFailures: number;
}

export function integrationView(
  cipher: Cipher,
  slug: string,
  definition?: Definition,
  row?: Installation,
): IntegrationView {
  const installed = row?.sealedConfig ? row : null;
  const settings = installed && openSettings(cipher, installed);
  const secret = installed ? secretFieldsOf(installed, definition) : [];
  const missing =
    installed && !definition ? 'Its folder is gone or broken, so its tools are not offered.' : null;
  return {
    slug,
    name: definition?.name ?? slug,
    description: definition?.description ?? '',
    version: definition?.version ?? null,
    configSchema: definition?.configSchema ?? null,
    tools: (definition?.tools ?? []).map(({ id, slug, name, description, inputSchema }) => ({
      id,
      slug,
      name,
      description,
      inputSchema,
    })),
    status: row?.status ?? 'registered',
    statusReason: missing ?? row?.statusReason ?? null,
    installedVersion: installed?.version ?? null,
    config: settings && Object.fromEntries(Object.entries(settings).filter(([key]) => !secret.includes(key))),
    secretsSet: secret.filter((key) => settings && key in settings),
    configuredAt: installed?.configuredAt ?? null,
    consecutiveFailures: row?.failures ?? 0,
  };
}
