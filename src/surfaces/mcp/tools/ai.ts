import { z } from 'zod';
import { agentJson, promptTemplateJson } from '../../../core/agents/json.js';
import { renderInput } from '../../../core/agents/prompt-templates.js';
import { presetInput, templateJson } from '../../../features/presets/index.js';
import { entityJson } from '../../../features/records/json.js';
import { priceListInput } from '../../../features/reports/prices.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const template = z.string().describe("A prompt template's id or slug.");
// These are listed without their limits, as they were released. The use cases check those.
const name = z.string();
const prompt = z.string().describe('Its text, with {{field}} placeholders.');

export const aiTool: Tool = {
  name: 'ai',
  title: 'Install industry presets, and keep prompt templates',
  guide:
    "A prompt template is named by its slug, in an agent's prompt_template or in a business rule's ai_call action.",
  actions: {
    list_presets: action({
      summary: 'Each with the entities that it creates.',
      run: async ({ use, caller }) => ({
        presets: use.presets.list(caller).map(templateJson),
      }),
    }),
    install_preset: action({
      summary: 'Creates its entities and a working agent. What is already there is left as it is.',
      passes: {
        preset: z.string().describe('taller, clinica or tienda.'),
        language: z.enum(['es', 'en']).optional().describe('Of its texts. es if left out.'),
        timezone: presetInput.shape.timezone,
      },
      async run(call, _own, input) {
        const { agent, entities, reused } = await call.use.presets.install(call.caller, input);
        return { agent: await agentJson(call, agent), entities: entities.map(entityJson), reused };
      },
    }),
    list_templates: action({
      summary: 'The prompt templates, newest first.',
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('templates', await use.promptTemplates.list(caller, page), promptTemplateJson),
    }),
    create_template: action({
      summary: 'Its slug is made from the name if left out.',
      passes: { name, prompt, slug: z.string().optional() },
      run: async ({ use, caller }, _own, input) =>
        promptTemplateJson(await use.promptTemplates.create(caller, input)),
    }),
    update_template: action({
      summary: 'An agent keeps the old text until its prompt_template is sent again.',
      takes: { template },
      passes: { name: name.optional(), prompt: prompt.optional() },
      run: async ({ use, caller }, { template }, patch) =>
        promptTemplateJson(await use.promptTemplates.update(caller, template, patch)),
    }),
    render_template: action({
      summary: 'Fills its placeholders.',
      takes: { template },
      passes: renderInput.shape,
      run: async ({ use, caller }, { template }, input) => ({
        text: await use.promptTemplates.render(caller, template, input),
      }),
    }),
    list_prices: action({
      summary: "Each model's price, for reports.",
      run: ({ use, caller }) => use.prices.get(caller),
    }),
    set_prices: action({
      summary: 'Replaces all of them.',
      passes: priceListInput.shape,
      run: ({ use, caller }, _own, input) => use.prices.set(caller, input),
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
