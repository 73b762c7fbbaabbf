import { z } from 'zod';
import { tenantPatch } from '../../../core/access/tenants.js';
import { PromptTemplate } from '../../../core/agents/entities.js';
import { promptTemplateInput } from '../../../core/agents/prompt-templates.js';
import type { FeatureNeeds } from '../../../core/feature.js';
import { providerKeyOwner } from '../../../core/providers/entities.js';
import { providerInput } from '../../../core/providers/providers.js';
import { filledIn, secretIn, withoutTokens } from '../../../core/setup/hidden.js';
import { fieldsOf, type SetupPart, setupPart, withNulls } from '../../../core/setup/part.js';
import { invalidField } from '../../../platform/errors.js';
import { slug } from '../../../platform/slug.js';

/** A tenant's name is its own, and a retention that came with a file would delete its history. */
export function businessPart({ tenants }: FeatureNeeds): SetupPart {
  const schema = tenantPatch.pick({ country: true, contact_daily_token_budget: true });
  return setupPart({
    kind: 'business',
    layout: 'one',
    schema,
    read: async (caller) => [{ data: fieldsOf(schema, await tenants.own(caller)) }],
    save: (data, { caller }) => tenants.update(caller, withNulls(schema, data)),
  });
}

export function providersPart({ providers, cipher }: FeatureNeeds): SetupPart {
  const schema = z.strictObject({ slug, ...providerInput.omit({ api_key: true }).shape });
  return setupPart({
    kind: 'providers',
    layout: 'list',
    schema,
    nameOf: (data) => data.slug,
    read: async (caller) =>
      (await providers.list(caller)).map((row) => {
        const shown = withoutTokens(row.baseUrl);
        const key = row.sealedKey ? cipher.open(row.sealedKey, providerKeyOwner(row)) : null;
        return {
          id: row.id,
          data: { ...fieldsOf(schema, row), base_url: shown },
          secrets: { api_key: key, ...secretIn('base_url', row.baseUrl, shown) },
        };
      }),
    async save({ slug: wanted, ...data }, { caller, secrets }, old) {
      const input = {
        embedding_model: null,
        transcription_model: null,
        extra_body: {},
        ...data,
        base_url: filledIn('base_url', data.base_url, secrets, old),
        api_key: secrets.api_key,
      };
      // A provider's slug is made from its first name.
      const made = old ? undefined : await providers.create(caller, { ...input, name: wanted });
      if (made && made.slug !== wanted)
        throw invalidField('slug', 'setup_spell_slug', 'must be spelled {slug}', { slug: made.slug });
      await providers.update(caller, wanted, input);
    },
    remove: ({ id }, { caller }) => providers.delete(caller, id),
  });
}

export function promptsPart({ database, promptTemplates }: FeatureNeeds): SetupPart {
  const schema = z.strictObject({ slug, ...promptTemplateInput.omit({ slug: true }).shape });
  return setupPart({
    kind: 'prompts',
    layout: 'folder',
    schema,
    texts: ['prompt'],
    nameOf: (data) => data.slug,
    read: async ({ tenantId }) =>
      (await database.em().find(PromptTemplate, { tenantId }, { orderBy: { slug: 'asc' } })).map((row) => ({
        id: row.id,
        data: fieldsOf(schema, row),
      })),
    save: ({ slug: name, ...data }, { caller }, old) =>
      old
        ? promptTemplates.update(caller, name, data)
        : promptTemplates.create(caller, { slug: name, ...data }),
    remove: ({ id }, { caller }) => promptTemplates.delete(caller, id),
  });
}
