import type { MemberRole as RoleName } from '../src/core/access/entities.js';
import type { Member as MemberRow } from '../src/core/access/members.js';
import { builder, enumOf } from './builder.js';

const MemberRole = enumOf<RoleName>('MemberRole', 'What a person may do, within one tenant.', {
  admin: 'Everything.',
  operator: 'Read and answer conversations, and work with contacts, records and bookings.',
});

export const Member = builder.objectRef<MemberRow>('Member').implement({
  description: "A person of the tenant's team.",
  fields: (t) => ({
    id: t.exposeID('id', { description: "Their account's id, the same in every tenant." }),
    name: t.exposeString('name', { description: 'Their replies and changes are signed with it.' }),
    email: t.exposeString('email', { description: 'What they sign in with.' }),
    role: t.expose('role', { type: MemberRole, description: 'What they may do here.' }),
    isMe: t.boolean({
      description: 'Whether this is who asks.',
      resolve: ({ id }, _, { caller }) => id === caller.userId,
    }),
  }),
});

builder.queryField('members', (t) =>
  t.field({
    type: [Member],
    description: "The tenant's team, by name.",
    resolve: (_, __, { use, caller }) => use.team.members(caller),
  }),
);
