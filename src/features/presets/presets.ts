import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { PRESETS, TEMPLATES } from '../../../presets/index.js';
import { type Both, LANGUAGES, type Language, type Preset, type Template } from '../../../presets/shape.js';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { lockTenant } from '../../core/access/tenants.js';
import type { agentInput } from '../../core/agents/agent-input.js';
import type { Agents } from '../../core/agents/agents.js';
import { Agent } from '../../core/agents/entities.js';
import { findVersion } from '../../core/agents/find-agent.js';
import type { Database } from '../../platform/database.js';
import { refusal, TurnoError } from '../../platform/errors.js';
import { filledText, type Input, languageTag, parseInput, says, timeZone } from '../../platform/input.js';
import type { Issue } from '../../sdk/problem.js';
import type { Entity } from '../records/index.js';
import { defineEntity, entityInput, findEntity } from '../records/index.js';
import { adopting } from './adopt.js';
import { entityClashes } from './clashes.js';
import { inLanguage } from './in-language.js';

const settings = {
  language: languageTag
    .transform((tag) => tag.toLowerCase().split(/[-_]/)[0])
    .pipe(z.enum(LANGUAGES, says('preset_language', 'must be "es" or "en"')))
    .nullish()
    .transform((language) => language ?? 'es')
    .describe('The language of its texts: "es", the default, or "en".'),
  timezone: timeZone.nullish().describe("The agent's time zone. The server's, if left out."),
};

/** Which ready-made agent to create, and what to call it. */
export const templateInput = z.strictObject({
  template: filledText(100),
  name: filledText(200),
  ...settings,
});
export const presetInput = z.strictObject({
  preset: filledText(100),
  ...settings,
});

const adoptInput = z.strictObject({
  preset: filledText(100).describe('A template or a preset.'),
});

/** The language and time zone that a template or a preset is installed with. */
export interface Settings {
  language: Language;
  timezone?: string | null;
}

export interface TemplateSummary {
  id: string;
  description: string;
  ruleCount: number;
}

export interface PresetSummary extends TemplateSummary {
  entities: string[];
}

export interface InstalledPreset {
  agent: Agent;
  entities: Entity[];
  /** The slugs of the agent and entities that were already there, and were left as they are. */
  reused: string[];
}

/** The use cases that list and install ready-made agents. What they create is ordinary, and keeps no tie to them. */
export class Presets {
  constructor(
    private readonly database: Database,
    private readonly agents: Agents,
  ) {}

  templates(caller: Caller): TemplateSummary[] {
    requireRole(caller, 'admin');
    return [...TEMPLATES].map(([id, { description, agent }]) => ({
      id,
      description,
      ruleCount: agent.rules.length,
    }));
  }

  list(caller: Caller): PresetSummary[] {
    requireRole(caller, 'admin');
    return [...PRESETS].map(([id, { description, agent, entities }]) => ({
      id,
      description,
      ruleCount: agent.rules.length,
      entities: entities.map(({ name }) => name),
    }));
  }

  async createAgent(caller: Caller, input: Input<typeof templateInput>): Promise<Agent> {
    requireRole(caller, 'admin');
    const { template, name, ...chosen } = parseInput(templateInput, input);
    return this.agents.create(
      caller,
      agentFrom({ ...named(TEMPLATES, 'template', template).agent, name }, chosen),
    );
  }

  async install(caller: Caller, input: Input<typeof presetInput>): Promise<InstalledPreset> {
    requireRole(caller, 'admin');
    const { preset: id, ...chosen } = parseInput(presetInput, input);
    const preset = named(PRESETS, 'preset', id);
    return this.database.transaction((em) => this.installIn(em, caller, preset, id, chosen));
  }

  /** Saves a draft of an agent with the flow of a template or a preset. Customers get it once it is published. */
  async adopt(caller: Caller, agentName: string, input: Input<typeof adoptInput>): Promise<Agent> {
    requireRole(caller, 'admin');
    const { preset } = parseInput(adoptInput, input);
    const agent = await this.agents.get(caller, agentName);
    const template = named(new Map<string, Template>([...TEMPLATES, ...PRESETS]), 'preset', preset);
    const { config, version } = await findVersion(this.database.em(), agent, agent.currentVersion);
    return this.agents.update(caller, agent.id, { ...adopting(template, config), expected_version: version });
  }

  /** As part of a larger transaction. It adds what is missing, and changes nothing that is there. */
  async installIn(
    em: EntityManager,
    caller: Caller,
    preset: Preset,
    slug: string,
    chosen: Settings,
  ): Promise<InstalledPreset> {
    const { tenantId } = caller;
    await lockTenant(em, tenantId);
    const earlier = await em.findOne(Agent, { tenantId, slug });
    if (earlier) await refuseOtherAgent(em, earlier, preset, chosen);

    const parts = [];
    const issues: Issue[] = [];
    for (const data of preset.entities) {
      const wanted = parseInput(entityInput, inLanguage(data, chosen.language));
      const found = await findEntity(em, tenantId, wanted.name);
      parts.push({ wanted, found });
      // Entities that were changed after an install are the admin's business, as the agent is.
      if (found && !earlier)
        issues.push(...entityClashes(found, wanted).map((clash) => ({ path: wanted.name, ...clash })));
    }
    if (issues.length > 0) {
      const causes = issues.map(({ path, message }) => `"${path}" ${message}`).join('; ');
      throw new TurnoError(
        'conflict',
        {
          code: 'preset_clash',
          params: {},
          message: `Nothing was installed, because entities that you have do not fit this preset: ${causes}. Change them, or install it in another tenant.`,
        },
        issues,
      );
    }

    const entities: Entity[] = [];
    for (const { wanted, found } of parts) entities.push(found ?? (await defineEntity(em, tenantId, wanted)));
    const input = agentFrom({ ...preset.agent, name: preset.agentName, slug }, chosen);
    return {
      agent: earlier ?? (await this.agents.createIn(em, caller, input)),
      entities,
      reused: [earlier, ...parts.map(({ found }) => found)].flatMap((row) => row?.slug ?? []),
    };
  }
}

function named<Item>(items: Map<string, Item>, noun: string, id: string): Item {
  const item = items.get(id);
  if (item) return item;
  throw refusal('not_found', 'not_in_catalog', 'There is no {noun} {quoted}. Choose one of: {choices}.', {
    noun,
    name: id,
    quoted: JSON.stringify(id),
    choices: [...items.keys()],
  });
}

function agentFrom(
  data: Template['agent'] & { name: string | Both },
  { language, timezone }: Settings,
): Input<typeof agentInput> {
  return inLanguage({ ...data, language, ...(timezone && { timezone }) }, language);
}

/** An agent with the preset's slug counts as an earlier install only if it is what this one would give. */
async function refuseOtherAgent(
  em: EntityManager,
  agent: Agent,
  preset: Preset,
  chosen: Settings,
): Promise<void> {
  const { config } = await findVersion(em, agent, agent.currentVersion);
  const difference = [
    !preset.entities.some(({ name }) => name in config.tools_scope) && "uses none of this preset's entities",
    !config.language.startsWith(chosen.language) && `is in "${config.language}"`,
    chosen.timezone && chosen.timezone !== config.timezone && `has the time zone ${config.timezone}`,
  ].find(Boolean);
  if (!difference) return;
  throw new TurnoError('conflict', {
    code: 'preset_agent_exists',
    params: { agent: agent.slug, language: config.language, timezone: config.timezone },
    message: `Nothing was installed, because the agent "${agent.slug}" already exists and ${difference}. Change that agent, or give it another slug to install a second one.`,
  });
}
