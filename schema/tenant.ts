import type { Tenant as TenantRow } from '../src/core/access/entities.js';
import { builder, snakeKeys } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { load } from './loaders.js';

const ABOUT = {
  name: 'What it is called.',
  slug: 'Its name in URLs and in the X-Tenant header.',
  monthly: 'Tokens for each calendar month, in UTC. Null is no limit. Only the root token can change it.',
  daily: 'Tokens for each contact and day, in UTC. Null is no limit.',
  country: 'Two letters, such as MX. A phone number with no country code is read as of there.',
  retention: 'Messages, runs and logs are deleted after this many days. Null keeps them.',
};

const Tenant = builder.objectRef<TenantRow>('Tenant').implement({
  description: 'One business. It sees nothing of any other.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    slug: t.exposeString('slug', { description: ABOUT.slug }),
    name: t.exposeString('name', { description: ABOUT.name }),
    monthlyTokenBudget: t.expose('monthlyTokenBudget', {
      type: 'SafeInt',
      nullable: true,
      description: ABOUT.monthly,
    }),
    contactDailyTokenBudget: t.expose('contactDailyTokenBudget', {
      type: 'SafeInt',
      nullable: true,
      description: ABOUT.daily,
    }),
    retentionDays: t.exposeInt('retentionDays', { nullable: true, description: ABOUT.retention }),
    country: t.exposeString('country', { nullable: true, description: ABOUT.country }),
    tokensThisMonth: t.field({
      type: 'SafeInt',
      description: 'What it has used of its monthly budget. For admins only.',
      resolve: ({ id }, _, context) => load.tokensThisMonth(context, id),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
  }),
});

const TenantConnection = connectionOf(Tenant);

const NewTenant = builder.objectRef<{ tenant: TenantRow; apiKey: string }>('NewTenant').implement({
  description: 'A tenant, with its first key.',
  fields: (t) => ({
    tenant: t.expose('tenant', { type: Tenant, description: 'The tenant.' }),
    apiKey: t.exposeString('apiKey', { description: 'A key with the admin role. It is shown this once.' }),
  }),
});

const TenantPatch = builder.inputType('TenantPatch', {
  description: 'Changes to a tenant. What is left out stays.',
  fields: (t) => ({
    name: t.string({ description: ABOUT.name }),
    monthlyTokenBudget: t.field({ type: 'SafeInt', description: ABOUT.monthly }),
    contactDailyTokenBudget: t.field({ type: 'SafeInt', description: ABOUT.daily }),
    country: t.string({ description: ABOUT.country }),
    retentionDays: t.int({ description: ABOUT.retention }),
  }),
});

builder.queryFields((t) => ({
  tenant: t.field({
    type: Tenant,
    description: 'The tenant that this call acts on.',
    resolve: (_, __, { use, caller }) => use.tenants.own(caller),
  }),
  tenants: t.field({
    type: TenantConnection,
    description: 'Every tenant. It needs the root token.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.tenants.list(caller, page),
  }),
}));

builder.mutationFields((t) => ({
  createTenant: t.field({
    type: NewTenant,
    description: 'Creates a tenant. It needs the root token.',
    args: {
      slug: t.arg.string({ required: true, description: ABOUT.slug }),
      name: t.arg.string({ required: true, description: ABOUT.name }),
      country: t.arg.string({ description: ABOUT.country }),
    },
    resolve: (_, input, { use, caller }) => use.tenants.create(caller, input),
  }),
  updateTenant: t.field({
    type: Tenant,
    description: 'Changes the tenant that this call acts on.',
    args: { input: t.arg({ type: TenantPatch, required: true, description: 'The changes.' }) },
    resolve: (_, { input }, { use, caller }) => use.tenants.update(caller, snakeKeys(input)),
  }),
}));
