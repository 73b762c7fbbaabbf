import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { notFound, refusal, type TurnoError } from '../../platform/errors.js';
import { type Input, parseInput, says } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { slug as slugShape } from '../../platform/slug.js';
import type { IntegrationCalls, TestResult } from './calls.js';
import type { BrokenIntegration } from './catalog.js';
import { Installation, IntegrationLog, type IntegrationStatus, installationOwner } from './entities.js';
import { changeInstallation, type Host, upgradeInstallation } from './lifecycle.js';
import { lifecycleEntry } from './logs.js';
import type { Definition } from './manifest.js';
import {
  changeSettings,
  openSettings,
  refusePrivateUrls,
  type Settings,
  type SettingsOptions,
  secretFieldsOf,
} from './settings.js';
import { applyMigrations, dropTables, tablePrefix } from './storage/tables.js';
import { type IntegrationView, integrationView } from './view.js';

const configInput = z.strictObject({
  config: z.record(z.string(), z.unknown(), says('not_an_object', 'must be an object')),
});
const installInput = z.strictObject({ config: configInput.shape.config.default({}) });

const IN_PLACE: IntegrationStatus[] = ['installed', 'active', 'deactivated'];

const NEXT_STEP: Record<Installation['status'], string> = {
  installed: 'It can be configured, tested or activated.',
  active: 'It can be configured, tested or deactivated.',
  deactivated: 'It can be configured, tested, activated or uninstalled.',
  uninstalled: 'Install it first.',
};

/** A tenant's admin manages integrations: registered → installed → active ↔ deactivated → uninstalled. */
export class Integrations {
  constructor(
    private readonly host: Host,
    private readonly calls: IntegrationCalls,
  ) {}

  /** Those in the catalog, and those that are still installed although their folder is gone or broken. */
  async list(caller: Caller): Promise<IntegrationView[]> {
    requireRole(caller, 'admin');
    const { database, catalog, cipher } = this.host;
    const { definitions } = await catalog.read();
    const rows = await database.em().find(Installation, { tenantId: caller.tenantId });
    const installations = new Map(rows.map((row) => [row.slug, row]));
    const inPlace = rows.filter(({ status }) => status !== 'uninstalled').map(({ slug }) => slug);
    return [...new Set([...definitions.keys(), ...inPlace])]
      .sort()
      .map((slug) => integrationView(cipher, slug, definitions.get(slug), installations.get(slug)));
  }

  async get(caller: Caller, slug: string): Promise<IntegrationView> {
    const found = (await this.list(caller)).find((integration) => integration.slug === slug);
    if (!found) throw notFound('integration', slug);
    return found;
  }

  /** The reasons name the operator's files, so they are for the operator. */
  async broken(caller: Caller): Promise<BrokenIntegration[]> {
    requireRole(caller, 'root');
    return (await this.host.catalog.read()).broken;
  }

  async install(
    caller: Caller,
    slug: string,
    input: Input<typeof installInput>,
    options?: SettingsOptions,
  ): Promise<IntegrationView> {
    requireRole(caller, 'admin');
    const { config } = parseInput(installInput, input);
    const definition = await this.definition(slug);
    const settings = changeSettings(definition, {}, config, options);
    await refusePrivateUrls(this.host.outbound, settings);

    const key = keyOf(caller, slug);
    return this.change(caller, slug, `Version ${definition.version} was installed`, async (em, found) => {
      if (found) requireStatus(found, slug, 'installed', ['uninstalled']);
      const fields = {
        ...this.sealed(key, settings),
        status: 'installed' as const,
        version: definition.version,
        secretFields: definition.secretFields,
        migrations: await applyMigrations(
          this.host.database,
          tablePrefix(key),
          definition.migrations,
          {},
          em,
        ),
      };
      return found
        ? Object.assign(found, fields)
        : em.create(Installation, { ...key, ...fields, revision: 0 });
    });
  }

  /** What is left out stays, so a secret need not be entered again. */
  async configure(
    caller: Caller,
    slug: string,
    input: Input<typeof configInput>,
    options?: SettingsOptions,
  ): Promise<IntegrationView> {
    requireRole(caller, 'admin');
    const { config } = parseInput(configInput, input);
    const definition = await this.definition(slug);
    await refusePrivateUrls(this.host.outbound, config);
    return this.change(caller, slug, 'Configured', async (_em, found) => {
      const installation = requireStatus(found, slug, 'configured', IN_PLACE);
      const settings = changeSettings(
        definition,
        openSettings(this.host.cipher, installation) ?? {},
        config,
        options,
      );
      installation.secretFields = secretFieldsOf(installation, definition);
      return Object.assign(installation, this.sealed(installation, settings));
    });
  }

  async activate(caller: Caller, slug: string): Promise<IntegrationView> {
    requireRole(caller, 'admin');
    const definition = await this.definition(slug);
    return this.change(caller, slug, 'Activated', async (em, found) => {
      const installation = requireStatus(found, slug, 'activated', ['installed', 'deactivated']);
      await upgradeInstallation(this.host, em, installation, definition);
      return em.assign(installation, { status: 'active', statusReason: null, failures: 0 });
    });
  }

  async deactivate(caller: Caller, slug: string): Promise<IntegrationView> {
    requireRole(caller, 'admin');
    return this.change(caller, slug, 'Deactivated', async (em, found) =>
      em.assign(requireStatus(found, slug, 'deactivated', ['active']), { status: 'deactivated' }),
    );
  }

  /** Deletes the tenant's config, tables and log of it. An active one is refused, unless `deactivateFirst` is set. */
  async uninstall(caller: Caller, slug: string, { deactivateFirst = false } = {}): Promise<IntegrationView> {
    requireRole(caller, 'admin');
    if (deactivateFirst && (await this.get(caller, slug)).status === 'active')
      await this.deactivate(caller, slug);
    const definition = await this.host.catalog.find(slug);
    return this.change(caller, slug, 'Uninstalled', async (em, found) => {
      // One that cannot be activated could otherwise never leave the state `installed`.
      const stuck = found?.status === 'installed' && (!definition || found.statusReason);
      const installation = requireStatus(found, slug, 'uninstalled', [stuck ? 'installed' : 'deactivated']);
      await dropTables(this.host.database, tablePrefix(installation), em);
      await em.nativeDelete(IntegrationLog, { tenantId: caller.tenantId, installationId: installation.id });
      installation.status = 'uninstalled';
      return Object.assign(installation, {
        sealedConfig: null,
        secretFields: [],
        migrations: {},
        statusReason: null,
        failures: 0,
      });
    });
  }

  async test(caller: Caller, slug: string): Promise<TestResult> {
    requireRole(caller, 'admin');
    const definition = await this.definition(slug);
    const found = await this.host.database.em().findOne(Installation, keyOf(caller, slug));
    return this.calls.test(requireStatus(found, slug, 'tested', IN_PLACE), definition);
  }

  async logs(caller: Caller, slug: string, page: PageRequest): Promise<Page<IntegrationLog>> {
    requireRole(caller, 'admin');
    const em = this.host.database.em();
    const installation = await em.findOne(Installation, keyOf(caller, slug));
    if (!installation) throw notInstalled(slug);
    return findPage(em, IntegrationLog, { tenantId: caller.tenantId, installationId: installation.id }, page);
  }

  /** Runs `work` on the locked installation, and logs "<done> by <caller>". */
  private async change(
    caller: Caller,
    slug: string,
    done: string,
    work: (em: EntityManager, found: Installation | null) => Promise<Installation>,
  ): Promise<IntegrationView> {
    const { database, cipher, catalog } = this.host;
    const { row } = await changeInstallation(database, keyOf(caller, slug), async (em, found) => ({
      row: await work(em, found),
      entry: lifecycleEntry(`${done} by ${caller.name}.`),
    }));
    return integrationView(cipher, slug, await catalog.find(slug), row);
  }

  private async definition(slug: string): Promise<Definition> {
    const { definitions, broken } = await this.host.catalog.read();
    const definition = definitions.get(slug);
    if (definition) return definition;
    if (!broken.some(({ folder }) => folder === slug)) throw notFound('integration', slug);
    throw refusal(
      'conflict',
      'integration_broken',
      `The integration "{slug}" is broken. The server's log and brokenIntegrations give its operator the reasons.`,
      { slug },
    );
  }

  private sealed(
    key: Pick<Installation, 'tenantId' | 'slug'>,
    settings: Settings,
  ): Pick<Installation, 'sealedConfig' | 'configuredAt' | 'failures'> {
    const sealedConfig = this.host.cipher.seal(JSON.stringify(settings), installationOwner(key));
    return { sealedConfig, configuredAt: new Date(), failures: 0 };
  }
}

function keyOf({ tenantId }: Caller, slug: string): Pick<Installation, 'tenantId' | 'slug'> {
  if (!slugShape.safeParse(slug).success) throw notFound('integration', slug);
  return { tenantId, slug };
}

function notInstalled(slug: string): TurnoError {
  return refusal(
    'not_found',
    'not_installed',
    'The integration "{slug}" is not installed. Install it first.',
    { slug },
  );
}

function requireStatus(
  found: Installation | null,
  slug: string,
  done: string,
  allowed: IntegrationStatus[],
): Installation {
  if (!found) throw notInstalled(slug);
  const { status } = found;
  if (allowed.includes(status)) return found;
  const already = status === done || (status === 'active' && done === 'activated');
  const cause = already ? `is already ${status}` : `is ${status}, so it cannot be ${done}`;
  throw refusal('conflict', 'integration_status', `The integration "{slug}" ${cause}. ${NEXT_STEP[status]}`, {
    slug,
    status,
  });
}
