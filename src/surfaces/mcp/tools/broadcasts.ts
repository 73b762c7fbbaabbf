import { z } from 'zod';
import { broadcastInput } from '../../../features/campaigns/broadcast-input.js';
import {
  audienceJson,
  broadcastJson,
  limitsJson,
  recipientJson,
  resultsJson,
} from '../../../features/campaigns/json.js';
import { limitsInput } from '../../../features/campaigns/limits.js';
import { OUTCOME_NAMES } from '../../../features/campaigns/results.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const broadcast = z.string().describe("A broadcast's id or name.");

export const broadcastsTool: Tool = {
  name: 'broadcasts',
  title: 'Send one message to the contacts who have agreed to offers and news',
  guide:
    'A broadcast cannot be unsent. Create it, show the user its audience, send them a test, and start it only on their word. Consent is recorded with the contacts tool.',
  actions: {
    list: action({
      summary: 'Newest first.',
      readOnly: true,
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('broadcasts', await use.broadcasts.list(caller, null, page), broadcastJson),
    }),
    get: action({
      summary: 'With its audience until it starts, and its results from then on.',
      readOnly: true,
      takes: { broadcast },
      async run({ use: { broadcasts }, caller }, { broadcast }) {
        const row = await broadcasts.get(caller, broadcast);
        return row.listed
          ? { ...broadcastJson(row), results: resultsJson(await broadcasts.results(caller, row.id)) }
          : { ...broadcastJson(row), audience: audienceJson(await broadcasts.audience(caller, row.id)) };
      },
    }),
    create: action({
      summary: 'A draft, with its audience. Nothing is sent.',
      passes: broadcastInput.shape,
      async run({ use: { broadcasts }, caller }, _own, input) {
        const row = await broadcasts.create(caller, input);
        return { ...broadcastJson(row), audience: audienceJson(await broadcasts.audience(caller, row.id)) };
      },
    }),
    update: action({
      summary: 'Replaces a draft whole.',
      takes: { broadcast },
      passes: broadcastInput.shape,
      run: async ({ use, caller }, { broadcast }, input) =>
        broadcastJson(await use.broadcasts.update(caller, broadcast, input)),
    }),
    test: action({
      summary: 'Sends it to one contact now.',
      takes: { broadcast, contact: z.string().describe("A contact's id, phone, email or whole name.") },
      run: async ({ use, caller }, { broadcast, contact }) => ({
        message_id: (await use.broadcastTrials.send(caller, broadcast, contact)).id,
      }),
    }),
    start: action({
      summary: 'Now or at a time. It also goes on with a paused one.',
      takes: {
        broadcast,
        at: z.iso.datetime({ offset: true }).optional().describe('Such as 2027-03-20T10:00:00-03:00.'),
      },
      run: async ({ use, caller }, { broadcast, at }) =>
        broadcastJson(await use.broadcasts.start(caller, broadcast, at ? new Date(at) : null)),
    }),
    pause: action({
      summary: 'One that has not begun becomes a draft.',
      takes: { broadcast },
      run: async ({ use, caller }, { broadcast }) =>
        broadcastJson(await use.broadcasts.pause(caller, broadcast)),
    }),
    cancel: action({
      summary: 'For good.',
      takes: { broadcast },
      run: async ({ use, caller }, { broadcast }) =>
        broadcastJson(await use.broadcasts.cancel(caller, broadcast)),
    }),
    delete: action({
      summary: 'One that is not under way, with its results.',
      takes: { broadcast },
      run: async ({ use, caller }, { broadcast }) =>
        broadcastJson(await use.broadcasts.delete(caller, broadcast)),
    }),
    list_recipients: action({
      summary: 'What became of each, and why.',
      readOnly: true,
      takes: { broadcast, outcome: z.enum(OUTCOME_NAMES).optional(), ...paging },
      run: async ({ use, caller }, { broadcast, outcome, ...page }) =>
        pageJson(
          'recipients',
          await use.broadcasts.recipients(caller, broadcast, { outcome }, page),
          recipientJson,
        ),
    }),
    list_limits: action({
      summary: "Each channel's pace and daily limit.",
      readOnly: true,
      run: async ({ use, caller }) => ({ limits: (await use.broadcastLimits.list(caller)).map(limitsJson) }),
    }),
    set_limits: action({
      summary: 'Only to what the service allows the account.',
      passes: limitsInput.shape,
      run: async ({ use, caller }, _own, input) => limitsJson(await use.broadcastLimits.set(caller, input)),
    }),
  },
};
