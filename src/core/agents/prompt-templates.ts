import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { fillTemplate } from '../../engine/template.js';
import type { Database } from '../../platform/database.js';
import { invalidInput, notFound, refusal } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { byIdOrSlug, freeSlug, slug, slugFor } from '../../platform/slug.js';
import { issueAt } from '../../sdk/problem.js';
import { type Caller, requireRole } from '../access/caller.js';
import { lockTenant } from '../access/tenants.js';
import { MAX_PROMPT_LENGTH } from './agent-input.js';
import { type AgentVersion, PromptTemplate } from './entities.js';
import type { AgentHooks } from './hooks.js';
import { refuseIfInUse } from './in-use.js';

export const promptTemplateInput = z.strictObject({
  name: filledText(200),
  slug: slug.optional(),
  prompt: filledText(MAX_PROMPT_LENGTH),
});
const promptTemplatePatch = promptTemplateInput.omit({ slug: true }).partial();
/** The values for a prompt template's placeholders. */
export const renderInput = z.object({
  values: z.record(z.string(), z.unknown()).nullish().describe('By field.'),
});

/** The use cases that keep and fill prompt templates. */
export class PromptTemplates {
  constructor(
    private readonly database: Database,
    private readonly hooks: () => AgentHooks[],
  ) {}

  async get(caller: Caller, name: string): Promise<PromptTemplate> {
    requireRole(caller, 'admin');
    return findTemplate(this.database.em(), caller, name);
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<PromptTemplate>> {
    requireRole(caller, 'admin');
    return findPage(this.database.em(), PromptTemplate, { tenantId: caller.tenantId }, page);
  }

  async create(caller: Caller, input: Input<typeof promptTemplateInput>): Promise<PromptTemplate> {
    requireRole(caller, 'admin');
    const checked = parseInput(promptTemplateInput, input);
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      await lockTenant(em, tenantId);
      const existing = await em.find(PromptTemplate, { tenantId }, { fields: ['slug'] });
      const taken = new Set(existing.map((template) => template.slug));
      if (checked.slug && taken.has(checked.slug)) {
        throw refusal(
          'conflict',
          'prompt_template_exists',
          'There already is a prompt template "{slug}". Change that one, or choose another slug.',
          { slug: checked.slug },
        );
      }
      return em.create(PromptTemplate, {
        ...checked,
        tenantId,
        slug: checked.slug ?? freeSlug(slugFor(checked.name, 'prompt'), taken),
      });
    });
  }

  /** Saved versions keep the text that they have. */
  async update(
    caller: Caller,
    name: string,
    input: Input<typeof promptTemplatePatch>,
  ): Promise<PromptTemplate> {
    requireRole(caller, 'admin');
    const patch = parseInput(promptTemplatePatch, input);
    return this.database.transaction(async (em) => em.assign(await findTemplate(em, caller, name), patch));
  }

  /** Whether a version's template would now give another text than the one that it was saved with. */
  async changedSince(caller: Caller, { config, sharedPrompt }: AgentVersion): Promise<boolean> {
    requireRole(caller, 'admin');
    if (config.prompt_template === null) return false;
    const where = { tenantId: caller.tenantId, slug: config.prompt_template };
    const template = await this.database.em().findOne(PromptTemplate, where);
    if (!template) return false;
    const { text, missing } = fillTemplate(template.prompt, config.prompt_values, MAX_PROMPT_LENGTH);
    return missing.length > 0 || text !== sharedPrompt;
  }

  async render(caller: Caller, name: string, input: Input<typeof renderInput>): Promise<string> {
    const template = await this.get(caller, name);
    const { text, missing } = fillTemplate(
      template.prompt,
      parseInput(renderInput, input).values ?? {},
      MAX_PROMPT_LENGTH,
    );
    if (missing.length > 0) {
      throw invalidInput(
        missing.map((field) =>
          issueAt(`values.${field}`, 'prompt_value_missing', 'the template needs this field', {
            template: template.slug,
            field,
          }),
        ),
      );
    }
    if (text.length > MAX_PROMPT_LENGTH) {
      throw refusal('too_large', 'prompt_too_long', 'The filled prompt is over {maximum} characters.', {
        maximum: MAX_PROMPT_LENGTH,
      });
    }
    return text;
  }

  async delete(caller: Caller, name: string): Promise<PromptTemplate> {
    requireRole(caller, 'admin');
    return this.database.transaction(async (em) => {
      await lockTenant(em, caller.tenantId);
      const template = await findTemplate(em, caller, name);
      await refuseIfInUse(
        em,
        caller.tenantId,
        { noun: 'prompt template', name: template.slug },
        (config) => config.prompt_template === template.slug,
      );
      for (const hook of this.hooks()) await hook.beforeTemplateDelete?.(em, template);
      em.remove(template);
      return template;
    });
  }
}

async function findTemplate(em: EntityManager, caller: Caller, name: string): Promise<PromptTemplate> {
  const template = await em.findOne(PromptTemplate, { tenantId: caller.tenantId, ...byIdOrSlug(name) });
  if (!template) throw notFound('prompt template', name);
  return template;
}
