import { z } from 'zod';
import { calendarInput } from '../../../features/calendars/account.js';
import { calendarJson } from '../../../features/calendars/json.js';
import { action, type Tool } from '../tool.js';

const resource = z.string().describe("A resource's id or name.");
const id = z.string().describe("A calendar's id.");

export const calendarsTool: Tool = {
  name: 'calendars',
  title: 'Connect resources to outside calendars, whose events block their times',
  actions: {
    list: action({
      summary: 'With the last_error of each that fails.',
      readOnly: true,
      run: async ({ use, caller }) => ({ calendars: (await use.calendars.list(caller)).map(calendarJson) }),
    }),
    connect: action({
      summary: 'ics is only read. caldav and google also get the bookings.',
      takes: { resource },
      passes: calendarInput.shape,
      run: async ({ use, caller }, { resource }, input) =>
        calendarJson(await use.calendars.connect(caller, resource, input)),
    }),
    sync: action({
      summary: 'Reads its busy times now.',
      takes: { id },
      run: async ({ use, caller }, { id }) => calendarJson(await use.calendars.read(caller, id)),
    }),
    disconnect: action({
      summary: 'Frees its busy times.',
      takes: { id },
      run: async ({ use, caller }, { id }) => calendarJson(await use.calendars.disconnect(caller, id)),
    }),
  },
};
