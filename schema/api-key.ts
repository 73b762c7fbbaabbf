import type { NewApiKey as NewKey } from '../src/core/access/api-keys.js';
import type { ApiKey as ApiKeyRow, KeyRole } from '../src/core/access/entities.js';
import { builder, enumOf } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';

const Role = enumOf<KeyRole>('Role', 'What a key may do, within its tenant.', {
  admin: 'Everything.',
  operator: 'Read and answer conversations, work with records and bookings, and run agents.',
  run: 'Only run agents.',
});

const ABOUT = { name: 'Whose it is. Versions are signed with it.', role: 'What it may do.' };

const ApiKey = builder.objectRef<ApiKeyRow>('ApiKey').implement({
  description: "One of a tenant's keys. Only its hash is stored.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For revokeApiKey.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    role: t.expose('role', { type: Role, description: ABOUT.role }),
    hint: t.exposeString('hint', { description: 'Its last four characters.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    revokedAt: t.expose('revokedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it was revoked.',
    }),
  }),
});

const ApiKeyConnection = connectionOf(ApiKey);

const NewApiKey = builder.objectRef<NewKey>('NewApiKey').implement({
  description: 'A key, with its secret.',
  fields: (t) => ({
    key: t.expose('key', { type: ApiKey, description: 'What is kept of it.' }),
    apiKey: t.exposeString('secret', { description: 'What goes after "Bearer". It is shown this once.' }),
  }),
});

builder.queryField('apiKeys', (t) =>
  t.field({
    type: ApiKeyConnection,
    description: "The tenant's keys, revoked ones too.",
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.apiKeys.list(caller, page),
  }),
);

builder.mutationFields((t) => ({
  createApiKey: t.field({
    type: NewApiKey,
    description: 'Creates a key for this tenant.',
    args: {
      name: t.arg.string({ required: true, description: ABOUT.name }),
      role: t.arg({ type: Role, required: true, description: ABOUT.role }),
    },
    resolve: (_, input, { use, caller }) => use.apiKeys.create(caller, input),
  }),
  revokeApiKey: t.field({
    type: ApiKey,
    description: 'Stops a key at once, in every process.',
    args: { key: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { key }, { use, caller }) => use.apiKeys.revoke(caller, key),
  }),
}));
