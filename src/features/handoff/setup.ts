import { fieldsOf, type SetupPart, setupPart } from '../../core/setup/part.js';
import { replyInput, type SavedReplies } from './saved-replies.js';
import { hoursInput, type Shifts } from './team-hours.js';

/** The team's hours and saved replies as files. */
export function deskParts(shifts: Shifts, replies: SavedReplies): SetupPart[] {
  return [
    setupPart({
      kind: 'team_hours',
      layout: 'one',
      schema: hoursInput,
      async read(caller) {
        const row = await shifts.get(caller);
        return row ? [{ data: fieldsOf(hoursInput, row) }] : [];
      },
      save: (data, { caller }) => shifts.set(caller, data),
      remove: ({ data }, { caller }) => shifts.set(caller, { ...data, hours: [] }),
    }),
    setupPart({
      kind: 'saved_replies',
      layout: 'list',
      schema: replyInput,
      nameOf: ({ name }) => name,
      foldsNames: true,
      read: async (caller) =>
        (await replies.list(caller))
          .sort((one, other) => (one.name < other.name ? -1 : 1))
          .map((row) => ({ id: row.id, data: fieldsOf(replyInput, row) })),
      save: (data, { caller }, old) => replies.save(caller, old?.id ?? null, data),
      remove: ({ id }, { caller }) => replies.delete(caller, id),
    }),
  ];
}
