import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fieldsOf, fillTemplate } from '../../../src/engine/template.js';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();
const CREATE =
  'mutation ($input: PromptTemplateInput!) { createPromptTemplate(input: $input) { slug fields } }';
const CHANGE =
  'mutation ($prompt: String) { updatePromptTemplate(template: "tone", input: { prompt: $prompt }) { name prompt } }';
const RENDER = 'query ($values: JSON) { text: renderPromptTemplate(template: "tone", values: $values) }';
const DELETE = 'mutation { deletePromptTemplate(template: "tone") }';

async function tenantWith(prompt) {
  const admin = await world.root.newTenant();
  await admin.graphql(CREATE, { input: { name: 'Tone', prompt } });
  return admin;
}

async function promptSentBy(admin, agent) {
  await admin.run(agent, 'Hello');
  return world.provider.requests.at(-1).body.messages[0].content;
}

describe('a prompt template', () => {
  test('is created, changed, listed and deleted', async () => {
    const admin = await tenantWith('One');
    const second = await admin.graphql(CREATE, {
      input: { name: 'Tone', prompt: '{{año}} {{ b }} {{año}} {c}' },
    });
    expect(second.createPromptTemplate).toEqual({ slug: 'tone-2', fields: ['año', 'b'] });
    const clash = await admin.graphqlError(CREATE, { input: { name: 'X', slug: 'tone', prompt: 'X' } });
    expect(clash.code).toBe('conflict');

    await admin.graphql(CHANGE, { prompt: 'Two' });
    expect(await admin.graphql('{ promptTemplate(template: "tone") { name prompt } }')).toEqual({
      promptTemplate: { name: 'Tone', prompt: 'Two' },
    });
    await admin.graphql(DELETE);
    expect(await admin.graphql('{ promptTemplates { nodes { slug } } }')).toEqual({
      promptTemplates: { nodes: [{ slug: 'tone-2' }] },
    });
  });

  test('is filled once, so a value stays text', async () => {
    const admin = await tenantWith('{{a}} | {{b}} | {{count}} | {{shop.name}}');
    const values = { a: '{{b}} $& $1', b: '{{a}}', count: 0, shop: { name: 'Sol' } };
    expect(await admin.graphql(RENDER, { values })).toEqual({ text: '{{b}} $& $1 | {{a}} | 0 | Sol' });
  });

  test('names each missing field, when rendered and when an agent is saved', async () => {
    const admin = await tenantWith('{{clinic}} {{city}} {{constructor}}');
    expect(await admin.graphqlError(RENDER, { values: { clinic: 'Sol' } })).toMatchObject({
      code: 'invalid_input',
      issues: [{ path: 'values.city' }, { path: 'values.constructor' }],
    });
    await expect(
      admin.createAgent({ prompt_template: 'tone', prompt_values: { clinic: 'Sol' } }),
    ).rejects.toThrow(/400.*prompt_values\.city/);
    expect((await admin.graphql('{ agents { totalCount } }')).agents.totalCount).toBe(0);
  });

  test('refuses to grow past the length of a prompt', async () => {
    const admin = await tenantWith('{{a}}'.repeat(20_000));
    const values = { a: 'x'.repeat(20_000) };
    expect((await admin.graphqlError(RENDER, { values })).code).toBe('too_large');
    await expect(admin.createAgent({ prompt_template: 'tone', prompt_values: values })).rejects.toThrow(
      /over 100000/,
    );
  });

  test('is shared by agents, each with its own values, ahead of system_prompt', async () => {
    const admin = await tenantWith('You work at {{clinic}}.');
    for (const clinic of ['Sol', 'Luna']) {
      const agent = await admin.createAgent({
        prompt_template: 'tone',
        prompt_values: { clinic },
        system_prompt: 'Keep {{this}}.',
      });
      expect(await promptSentBy(admin, agent)).toContain(`You work at ${clinic}.\n\nKeep {{this}}.`);
    }
  });

  test('stays in a version as it was when saved, until the agent names it again', async () => {
    const admin = await tenantWith('The old text.');
    const agent = await admin.createAgent({ prompt_template: 'tone' });
    const path = `/v1/agents/${agent.id}`;
    await admin.graphql(CHANGE, { prompt: 'The new text.' });

    await admin.rest('PATCH', path, { max_steps: 2, publish: true });
    expect(await promptSentBy(admin, agent)).toContain('The old text.');
    await admin.rest('PATCH', path, { prompt_template: 'tone', publish: true });
    expect(await promptSentBy(admin, agent)).toContain('The new text.');
    expect(await admin.graphql(`{ versionDiff(agent: "${agent.id}", from: 2, to: 3) { field } }`)).toEqual({
      versionDiff: [{ field: 'shared_prompt' }],
    });
  });

  test('cannot be deleted while in use, and its text outlives it in old versions', async () => {
    const admin = await tenantWith('The old text.');
    const agent = await admin.createAgent({ prompt_template: 'tone' });
    await admin.rest('PATCH', `/v1/agents/${agent.id}`, { prompt_template: null });
    expect(await admin.graphqlError(DELETE)).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining(agent.slug),
    });

    await admin.rest('POST', `/v1/agents/${agent.id}/publish`);
    await admin.graphql(DELETE);
    await admin.rest('POST', `/api/agents-config/${agent.id}/rollback/1`);
    expect(await promptSentBy(admin, agent)).toContain('The old text.');
  });
});

test('the filler puts each value in its places as it is, and reports the rest', () => {
  const field = fc.constantFrom('a', 'b', 'año', 'x_1', 'toString', '__proto__');
  const awkward = fc.constantFrom('{{a}}', '{{', '}}', '$&', '$1', "$'", '\\', '\n', 'ñ', ' ');
  const plain = fc.stringMatching(/^[^{}]{0,8}$/);
  const pieces = fc.array(fc.record({ before: plain, field, padding: fc.constantFrom('', ' ') }));
  const entries = fc.array(fc.tuple(field, fc.string({ unit: awkward })));

  fc.assert(
    fc.property(pieces, entries, (parts, given) => {
      const values = new Map(given);
      const template = parts
        .map(({ before, field, padding }) => `${before}{{${padding}${field}${padding}}}`)
        .join('');
      const fields = [...new Set(parts.map((part) => part.field))];

      expect(fieldsOf(template)).toEqual(fields);
      expect(fillTemplate(template, Object.fromEntries(values), 100_000)).toEqual({
        text: parts.map(({ before, field }) => before + (values.get(field) ?? '')).join(''),
        missing: fields.filter((name) => !values.has(name)),
      });
    }),
    { seed: 3, numRuns: 300 },
  );
});
