import type { Permission, SetupKind } from '../src/core/setup/part.js';
import type { Change, Effect } from '../src/features/setup/changes.js';
import type { SetupFile as FileShape } from '../src/features/setup/folder.js';
import type { Exported, Plan } from '../src/features/setup/setups.js';
import type { Issue } from '../src/sdk/problem.js';
import { builder, enumOf } from './builder.js';
import { Problem } from './problem.js';

const ABOUT = {
  path: 'Within the folder, such as agents/clinica.json.',
  text: 'Its content, if that is UTF-8 text.',
  base64: 'Its content otherwise.',
};

const Kind = enumOf<SetupKind>('SetupKind', "A kind of thing in a tenant's set-up.", {
  business: "The tenant's country, and its daily budget for a contact.",
  providers: 'Model providers, without their keys.',
  prompts: 'Prompt templates.',
  integrations: 'Installed integrations, without their secrets.',
  tools: 'HTTP tools, without their secrets.',
  entities: 'Entities, without their records.',
  resources: 'Who or what can be booked, with hours and reminders.',
  services: 'What customers come for.',
  diary: "The diary's settings and closures.",
  documents: 'What agents search.',
  files: 'The files that agents send.',
  agents: 'Agents, as they are published.',
  business_rules: 'Business rules.',
  webhooks: 'Webhooks, without their secrets.',
  team_hours: 'When the team answers.',
  saved_replies: "The team's saved replies.",
});

const Allowed = enumOf<Permission>(
  'SetupPermission',
  'What applying a set-up does only when it is allowed.',
  {
    delete: "Delete the things and the entities' fields that the files do not have, with their data.",
    delete_values: "Delete only the entities' fields that the files do not have, with their values.",
    overwrite_drafts: "Publish over an agent's unpublished draft.",
    convert_values: 'Alter stored values, as when a field gets another type.',
    keep_bookings: 'Change hours although upcoming bookings no longer fit them. They stay as they are.',
  },
);

const Action = enumOf<Change['action']>('SetupAction', 'What happens to one thing.', {
  create: 'Only the files have it.',
  update: 'It differs from its file.',
  delete: 'The files do not have it.',
  keep: 'The files do not have it, and it stays, since DELETE was not allowed.',
});

const SetupFile = builder.objectRef<FileShape>('SetupFile').implement({
  description: 'One file of a set-up.',
  fields: (t) => ({
    path: t.exposeString('path', { description: ABOUT.path }),
    text: t.exposeString('text', { nullable: true, description: ABOUT.text }),
    base64: t.exposeString('base64', { nullable: true, description: ABOUT.base64 }),
  }),
});

const SetupNote = builder.objectRef<Issue>('SetupNote').implement({
  description: 'Something to know about an exported thing.',
  fields: (t) => ({
    about: t.exposeString('path', { description: 'The thing, such as agents/clinica.' }),
    problem: t.field({ type: Problem, description: 'What to know.', resolve: (note) => note }),
  }),
});

const Setup = builder.objectRef<Exported>('Setup').implement({
  description: "A tenant's set-up as files, with no secret and no customer's data.",
  fields: (t) => ({
    files: t.expose('files', { type: [SetupFile], description: 'The same set-up gives the same bytes.' }),
    secrets: t.exposeStringList('secrets', { description: 'The names of the secrets that were left out.' }),
    notes: t.expose('notes', { type: [SetupNote], description: 'Such as a draft that was left out.' }),
  }),
});

const SetupEffect = builder.objectRef<Effect>('SetupEffect').implement({
  description: 'What else a change does.',
  fields: (t) => ({
    problem: t.field({ type: Problem, description: 'Such as the data that goes.', resolve: (one) => one }),
    needs: t.expose('needs', { type: Allowed, nullable: true, description: 'What must be allowed for it.' }),
  }),
});

const SetupChange = builder.objectRef<Change>('SetupChange').implement({
  description: 'What applying a set-up does to one thing.',
  fields: (t) => ({
    action: t.expose('action', { type: Action, description: 'What happens to it.' }),
    kind: t.expose('kind', { type: Kind, description: 'What it is.' }),
    name: t.exposeString('name', { description: 'Its slug or name. Empty for the only one of its kind.' }),
    fields: t.exposeStringList('fields', { description: 'The fields that an update changes.' }),
    diff: t.exposeStringList('diff', { description: 'Their old and new lines, marked with - and +.' }),
    effects: t.expose('effects', { type: [SetupEffect], description: 'What else it does.' }),
  }),
});

const SetupPlan = builder.objectRef<Plan>('SetupPlan').implement({
  description: 'What applying a set-up did, or would do.',
  fields: (t) => ({
    applied: t.exposeBoolean('applied', { description: 'False for a preview, and when nothing differs.' }),
    changes: t.expose('changes', {
      type: [SetupChange],
      description: 'In the order in which they are made.',
    }),
    needs: t.expose('needs', {
      type: [Allowed],
      description: 'What must yet be allowed for it to go ahead.',
    }),
    secrets: t.exposeStringList('secrets', { description: 'The names of the secrets yet to be filled in.' }),
    checksPassed: t.exposeInt('checks_passed', { description: "How many of the agents' checks were run." }),
    digest: t.exposeString('digest', { description: 'Stands for these changes, as `expect`.' }),
  }),
});

const SetupFileInput = builder.inputType('SetupFileInput', {
  description: 'One file of a set-up, with either text or base64.',
  fields: (t) => ({
    path: t.string({ required: true, description: ABOUT.path }),
    text: t.string({ description: ABOUT.text }),
    base64: t.string({ description: ABOUT.base64 }),
  }),
});

const SetupOptions = builder.inputType('SetupOptions', {
  description: 'How to apply a set-up.',
  fields: (t) => ({
    allow: t.field({ type: [Allowed], description: 'What it may do that loses or alters something.' }),
    secrets: t.field({ type: 'JSON', description: 'Values for secrets, by the names that a preview lists.' }),
    skipChecks: t.boolean({ description: "Do not run the agents' checks." }),
    expect: t.string({ description: "A preview's digest. Other changes than those are refused." }),
  }),
});
type Options = typeof SetupOptions.$inferInput;

function chosen(options: Options | null | undefined) {
  const { skipChecks, secrets, ...rest } = options ?? {};
  // The use case refuses anything but texts by name.
  return { ...rest, skip_checks: skipChecks, secrets: secrets as Record<string, string> | undefined };
}

const ofFiles = builder.args((t) => ({
  files: t.field({ type: [SetupFileInput], required: true, description: 'All the files of the folder.' }),
  options: t.field({ type: SetupOptions, description: 'How to apply them.' }),
}));
const ofTenant = builder.args((t) => ({
  from: t.id({ required: true, description: 'The id or slug of a tenant of which you are an admin too.' }),
  leaveOut: t.field({ type: [Kind], description: 'The kinds not to copy.' }),
  options: t.field({ type: SetupOptions, description: 'How to apply it.' }),
}));

builder.queryField('setup', (t) =>
  t.field({
    type: Setup,
    description: "The tenant's set-up as files.",
    resolve: (_, __, { use, caller }) => use.setups.export(caller),
  }),
);

builder.mutationFields((t) => ({
  previewSetup: t.field({
    type: SetupPlan,
    description: 'Does all that applySetup does, checks included, and keeps none of it.',
    args: ofFiles,
    resolve: (_, { files, options }, { use, caller }) =>
      use.setups.apply(caller, { files, ...chosen(options) }, { preview: true }),
  }),
  applySetup: t.field({
    type: SetupPlan,
    description: 'Makes the tenant match these files, all or nothing. REST takes larger ones.',
    args: ofFiles,
    resolve: (_, { files, options }, { use, caller }) =>
      use.setups.apply(caller, { files, ...chosen(options) }),
  }),
  previewSetupCopy: t.field({
    type: SetupPlan,
    description: 'Does all that copySetup does, checks included, and keeps none of it.',
    args: ofTenant,
    resolve: (_, { from, leaveOut, options }, { use, caller }) =>
      use.setups.copy(caller, { from, leave_out: leaveOut, ...chosen(options) }, { preview: true }),
  }),
  copySetup: t.field({
    type: SetupPlan,
    description: "Applies another tenant's set-up to this one. No secret and no customer's data is copied.",
    args: ofTenant,
    resolve: (_, { from, leaveOut, options }, { use, caller }) =>
      use.setups.copy(caller, { from, leave_out: leaveOut, ...chosen(options) }),
  }),
}));
