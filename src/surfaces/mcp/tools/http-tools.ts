import { z } from 'zod';
import { trialInput } from '../../../features/integrations/http/http-tools.js';
import { httpToolInput, httpToolPatch } from '../../../features/integrations/http/input.js';
import { httpToolJson, logLineJson, trialJson } from '../../../features/integrations/json.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const tool = z.string().describe("An HTTP tool's id or slug.");

export const httpToolsTool: Tool = {
  name: 'http_tools',
  title: "Give agents a request to the business's own systems, such as an order look-up",
  actions: {
    list: action({
      summary: 'All of them.',
      readOnly: true,
      run: async ({ use, caller }) => ({ http_tools: (await use.httpTools.list(caller)).map(httpToolJson) }),
    }),
    create: action({
      summary: 'An agent gets it by naming http:<slug> in tool_ids.',
      passes: httpToolInput.shape,
      run: async ({ use, caller }, _own, input) => httpToolJson(await use.httpTools.create(caller, input)),
    }),
    update: action({
      summary: 'What is left out stays. A new host needs the headers again.',
      takes: { tool },
      passes: httpToolPatch.shape,
      run: async ({ use, caller }, { tool }, input) =>
        httpToolJson(await use.httpTools.update(caller, tool, input)),
    }),
    test: action({
      summary: 'Makes the real request once.',
      takes: { tool },
      passes: trialInput.shape,
      run: async ({ use, caller }, { tool }, input) =>
        trialJson(await use.httpTools.test(caller, tool, input)),
    }),
    list_logs: action({
      summary: 'Its log, newest first.',
      readOnly: true,
      takes: { tool, ...paging },
      run: async ({ use, caller }, { tool, ...page }) =>
        pageJson('logs', await use.httpTools.logs(caller, tool, page), logLineJson),
    }),
    delete: action({
      summary: 'Refused while an agent or a business rule names it.',
      takes: { tool },
      run: async ({ use, caller }, { tool }) => httpToolJson(await use.httpTools.delete(caller, tool)),
    }),
  },
};
