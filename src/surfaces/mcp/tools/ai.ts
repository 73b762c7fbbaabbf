import { z } from 'zod';
import type { PromptTemplate } from '../../../core/agents/entities.js';
import { entityJson } from '../../../features/records/json.js';
import { action, pageJson, paging, type Tool } from '../tool.js';
import { withConfig } from './agents.js';

const template = z.string().describe("A prompt template's id or slug.");
const name = z.string();
const prompt = z.string().describe('Its text, with {{field}} placeholders.');

function templateJson({ id, slug, name, prompt }: PromptTemplate): object {
  return { id, slug, name, prompt };
}

export const aiTool: Tool = {
  name: 'ai',
  title: 'Install industry presets, and keep prompt templates',
  guide:
    "A prompt template is named by its slug, in an agent's prompt_template or in a business rule's ai_call action.",
  actions: {
    list_presets: action({
      summary: 'Each with the entities that it creates.',
      run: async ({ use, caller }) => ({
        presets: use.presets
          .list(caller)
          .map(({ ruleCount, ...preset }) => ({ ...preset, rule_count: ruleCount })),
      }),
    }),
    install_preset: action({
      summary: 'Creates its entities and a working agent. What is already there is left as it is.',
      passes: {
        preset: z.string().describe('taller, clinica or tienda.'),
        language: z.enum(['es', 'en']).optional().describe('Of its texts. es if left out.'),
        timezone: z.string().optional().describe("Such as America/Mexico_City. The server's if left out."),
      },
      async run(call, _own, input) {
        const { agent, entities, reused } = await call.use.presets.install(call.caller, input);
        return { agent: await withConfig(call, agent), entities: entities.map(entityJson), reused };
      },
    }),
    list_templates: action({
      summary: 'The prompt templates, newest first.',
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('templates', await use.promptTemplates.list(caller, page), templateJson),
    }),
    create_template: action({
      summary: 'Its slug is made from the name if left out.',
      passes: { name, prompt, slug: z.string().optional() },
      run: async ({ use, caller }, _own, input) =>
        templateJson(await use.promptTemplates.create(caller, input)),
    }),
    update_template: action({
      summary: 'An agent keeps the old text until its prompt_template is sent again.',
      takes: { template },
      passes: { name: name.optional(), prompt: prompt.optional() },
      run: async ({ use, caller }, { template }, patch) =>
        templateJson(await use.promptTemplates.update(caller, template, patch)),
    }),
    render_template: action({
      summary: 'Fills its placeholders.',
      takes: { template },
      passes: { values: z.record(z.string(), z.unknown()).optional().describe('By field.') },
      run: async ({ use, caller }, { template }, input) => ({
        text: await use.promptTemplates.render(caller, template, { values: {}, ...input }),
      }),
    }),
    delete_template: action({
      summary: 'Refused while it is in use.',
      takes: { template },
      run: async ({ use, caller }, { template }) => ({
        deleted: (await use.promptTemplates.delete(caller, template)).id,
      }),
    }),
  },
};
