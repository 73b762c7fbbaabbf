import { z } from 'zod';
import { FILL_IN, isSecretValue, plainOrSite, secretIn } from '../../core/setup/hidden.js';
import { type SetupPart, setupPart, type Thing } from '../../core/setup/part.js';
import { invalidField } from '../../platform/errors.js';
import { slug } from '../../platform/slug.js';
import { problem } from '../../sdk/problem.js';
import { Installation } from './entities.js';
import type { Integrations } from './integrations.js';
import type { Host } from './lifecycle.js';
import { lackingSecrets, openSettings, type Settings, secretFieldsOf } from './settings.js';

const schema = z.strictObject({
  slug,
  active: z.boolean().default(true),
  config: z.record(z.string(), z.unknown()).default({}),
});

/** A manifest may fail to mark a secret, so a setting that looks like one is kept out of files too. */
function shown(key: string, value: unknown): unknown {
  if (typeof value === 'object' && value !== null)
    return JSON.stringify(value, shownAlone) === JSON.stringify(value) ? value : FILL_IN;
  return shownAlone(key, value);
}

function shownAlone(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (/^https?:\/\//.test(value)) return plainOrSite(value);
  return isSecretValue(key, value) ? FILL_IN : value;
}

/** Installed integrations, with the settings that are no secret. One that lacks a secret is installed, and stays off. */
export function integrationsPart({ database, cipher, catalog }: Host, integrations: Integrations): SetupPart {
  const thingOf = async (row: Installation): Promise<Thing> => {
    const definition = await catalog.find(row.slug);
    const settings = openSettings(cipher, row) ?? {};
    const lacking = definition ? lackingSecrets(definition, settings) : [];
    const secrets: Thing['secrets'] = Object.fromEntries(lacking.map((key) => [key, null]));
    const config: Settings = {};
    for (const [key, value] of Object.entries(settings)) {
      if (secretFieldsOf(row, definition).includes(key)) secrets[key] = String(value);
      else {
        config[key] = shown(key, value);
        Object.assign(secrets, secretIn(key, textOf(value), textOf(config[key])));
      }
    }
    const waits = row.status === 'installed' && Object.values(secrets).includes(null);
    return {
      id: row.id,
      data: { slug: row.slug, active: row.status === 'active' || waits, config },
      secrets,
    };
  };

  return setupPart({
    kind: 'integrations',
    layout: 'folder',
    schema,
    nameOf: (data) => data.slug,

    async read({ tenantId }) {
      const where = { tenantId, status: { $ne: 'uninstalled' } } as const;
      const things: Thing[] = [];
      for (const row of await database.em().find(Installation, where, { orderBy: { slug: 'asc' } }))
        things.push(await thingOf(row));
      return things;
    },

    async save({ slug: name, active, config: written }, { caller, secrets }, old) {
      const { secretFields = [] } = (await catalog.find(name)) ?? {};
      const inFile = secretFields.find((key) => key in written);
      if (inFile) {
        const text = 'is a secret; take it out of the file, and give it with the secrets';
        throw invalidField(`config.${inFile}`, 'setup_secret_in_file', text);
      }
      const before = old?.data.config ?? {};
      // What is left out of a change stays, which is what keeps a hidden value.
      const config: Settings = Object.fromEntries(Object.keys(before).map((key) => [key, null]));
      for (const [key, value] of Object.entries(written)) {
        if (textOf(value) === textOf(before[key])) delete config[key];
        else config[key] = value;
      }
      Object.assign(config, secrets);
      const options = { lacksSecrets: true };
      const { status } = await (old
        ? integrations.configure(caller, name, { config }, options)
        : integrations.install(caller, name, { config }, options));

      const where = { tenantId: caller.tenantId, slug: name };
      const now = await thingOf(await database.em().findOneOrFail(Installation, where));
      if (status === 'active') return active || integrations.deactivate(caller, name);
      if (!Object.values(now.secrets ?? {}).includes(null))
        return active && integrations.activate(caller, name);
      // Of those that lack a secret, the installed ones are waiting for it, and the deactivated ones are meant to be off.
      return database
        .em()
        .nativeUpdate(Installation, where, { status: active ? 'installed' : 'deactivated' });
    },

    losses: async () => [
      problem('setup_integration_losses', 'Its secrets, its tables and its log go with it.'),
    ],
    async remove({ id, data }, { caller }) {
      const neverActive = { tenantId: caller.tenantId, id, status: 'installed' } as const;
      await database.em().nativeUpdate(Installation, neverActive, { status: 'deactivated' });
      await integrations.uninstall(caller, data.slug, { deactivateFirst: true });
    },
  });
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
