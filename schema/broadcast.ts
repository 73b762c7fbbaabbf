import type { Audience } from '../src/features/campaigns/audience.js';
import type { BroadcastStatus, Broadcast as Row } from '../src/features/campaigns/entities.js';
import type { Lane } from '../src/features/campaigns/lanes.js';
import { replyFor } from '../src/features/campaigns/wording.js';
import type { TemplateUse } from '../src/sdk/message.js';
import { Agent } from './agent.js';
import { BroadcastResults } from './broadcast-results.js';
import { agentArg, agentFilter, builder, enumOf, present, snakeKeys } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { contactArg } from './contact.js';
import { File, loadFiles } from './file.js';
import { load } from './loaders.js';
import { Problem } from './problem.js';
import { TemplateInput } from './send-message.js';
import { TranscriptEntry } from './transcript.js';

const ABOUT = {
  name: 'For staff. No customer sees it.',
  tags: 'It goes to those who have agreed and have any of these. With none, to all who have agreed.',
  text: 'In Markdown. `{{name}}` and `{{first_name}}` are filled in, and `{{name|friend}}` has a fallback.',
  buttons: 'Labels to offer.',
  template:
    'It goes where the 24-hour window is closed, or when there is no text. Its parameters may hold names too.',
};

const Status = enumOf<BroadcastStatus>('BroadcastStatus', 'Where a broadcast stands.', {
  draft: 'It can be edited, and has not been started.',
  scheduled: 'It starts at `startsAt`.',
  sending: 'It is under way, or waits for what `hold` says.',
  paused: 'Nothing more leaves until it is started again.',
  done: 'Every recipient has been dealt with.',
  cancelled: 'Nothing more leaves.',
});

const Template = builder.objectRef<TemplateUse>('BroadcastTemplate').implement({
  description: "A broadcast's WhatsApp template.",
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its name.' }),
    language: t.exposeString('language', { description: 'Its language.' }),
    parameters: t.exposeStringList('parameters', { description: 'With their placeholders.' }),
  }),
});

const LeftOut = builder.objectRef<Audience['leftOut'][number]>('BroadcastLeftOut').implement({
  description: 'Contacts who have agreed and cannot be reached, for one reason.',
  fields: (t) => ({
    problem: t.expose('problem', { type: Problem, description: 'Why.' }),
    count: t.exposeInt('count', { description: 'How many.' }),
  }),
});

const BroadcastAudience = builder.objectRef<Audience>('BroadcastAudience').implement({
  description: 'Who would get a broadcast if it started now.',
  fields: (t) => ({
    agreed: t.exposeInt('agreed', { description: 'How many have agreed, and have one of its tags.' }),
    reachable: t.exposeInt('reachable', { description: 'How many of them it would be sent to.' }),
    asTemplate: t.exposeInt('asTemplate', {
      description: 'How many of those would get the template, which Meta charges for.',
    }),
    leftOut: t.expose('leftOut', { type: [LeftOut], description: 'The rest.' }),
  }),
});

const Broadcast = builder.objectRef<Row>('Broadcast').implement({
  description: 'One message for many contacts who have agreed to get them.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Names it in other operations, as its name does.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    agent: t.field({
      type: Agent,
      description: 'It goes by the channels of this agent, which gets the answers.',
      resolve: ({ agentId }, _, context) => present(load.agent(context, agentId)),
    }),
    tags: t.exposeStringList('tags', { description: ABOUT.tags }),
    text: t.string({ description: ABOUT.text, resolve: ({ reply }) => reply.text }),
    textFor: t.string({
      description: 'The text as one contact would get it.',
      args: { name: t.arg.string({ description: 'Their name, if they have one.' }) },
      resolve: ({ reply }, { name }) => replyFor(reply, name ?? null).text,
    }),
    buttons: t.stringList({ description: ABOUT.buttons, resolve: ({ reply }) => reply.buttons }),
    files: t.field({
      type: [File],
      description: 'Those that have not been deleted.',
      extensions: { size: 1 },
      resolve: ({ reply }, _, context) => loadFiles(context, reply.files),
    }),
    template: t.field({
      type: Template,
      nullable: true,
      description: ABOUT.template,
      resolve: ({ reply }) => reply.template,
    }),
    status: t.expose('status', { type: Status, description: 'Where it stands.' }),
    hold: t.expose('hold', {
      type: Problem,
      nullable: true,
      description: 'Why it waits, or why Turno paused it.',
    }),
    audience: t.field({
      type: BroadcastAudience,
      description: 'Who would get it if it started now.',
      extensions: { cost: 1000 },
      resolve: ({ id }, _, { use, caller }) => use.broadcasts.audience(caller, id),
    }),
    results: t.field({
      type: BroadcastResults,
      description: 'What has become of it so far.',
      extensions: { cost: 1000 },
      resolve: ({ id }, _, { use, caller }) => use.broadcasts.results(caller, id),
    }),
    startsAt: t.expose('startsAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it starts, or did.',
    }),
    endedAt: t.expose('endedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it was done or cancelled.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was written.' }),
  }),
});

const BroadcastConnection = connectionOf(Broadcast);

const Limits = builder.objectRef<Lane>('BroadcastLimits').implement({
  description: "How fast one channel's broadcasts may go.",
  fields: (t) => ({
    channel: t.exposeID('id', { description: "The channel's id." }),
    name: t.exposeString('name', { description: "The channel's name." }),
    perSecond: t.exposeInt('perSecond', { description: 'Messages a second.' }),
    perDay: t.exposeInt('perDay', {
      nullable: true,
      description:
        'How many people may get a template in 24 hours. Null where the service has no such limit.',
    }),
  }),
});

const BroadcastInput = builder.inputType('BroadcastInput', {
  description: 'A broadcast. It needs a text, a template or a file.',
  fields: (t) => ({
    agent: t.field(agentArg),
    name: t.string({ required: true, description: ABOUT.name }),
    tags: t.stringList({ description: ABOUT.tags }),
    text: t.string({ description: ABOUT.text }),
    buttons: t.stringList({ description: ABOUT.buttons }),
    files: t.idList({ description: "The business's own files, by id or name." }),
    template: t.field({ type: TemplateInput, description: ABOUT.template }),
  }),
});

const which = builder.args((t) => ({ broadcast: t.id({ required: true, description: 'Its id or name.' }) }));
const content = builder.args((t) => ({
  input: t.field({ type: BroadcastInput, required: true, description: 'The broadcast.' }),
}));

builder.queryFields((t) => ({
  broadcasts: t.field({
    type: BroadcastConnection,
    description: "The tenant's broadcasts.",
    args: { agent: t.arg(agentFilter), ...pageArgs },
    resolve: (_, { agent, ...page }, { use, caller }) => use.broadcasts.list(caller, agent, page),
  }),
  broadcast: t.field({
    type: Broadcast,
    nullable: true,
    description: 'One broadcast.',
    args: which,
    resolve: (_, { broadcast }, { use, caller }) => use.broadcasts.get(caller, broadcast),
  }),
  broadcastLimits: t.field({
    type: [Limits],
    description: 'The channels that can carry a broadcast.',
    resolve: (_, __, { use, caller }) => use.broadcastLimits.list(caller),
  }),
}));

builder.mutationFields((t) => ({
  createBroadcast: t.field({
    type: Broadcast,
    description: 'Writes a draft. Nothing is sent until it is started.',
    args: content,
    resolve: (_, { input }, { use, caller }) => use.broadcasts.create(caller, input),
  }),
  updateBroadcast: t.field({
    type: Broadcast,
    description: 'Replaces a draft.',
    args: { ...which, ...content },
    resolve: (_, { broadcast, input }, { use, caller }) => use.broadcasts.update(caller, broadcast, input),
  }),
  testBroadcast: t.field({
    type: TranscriptEntry,
    description: 'Sends it to one contact now, whether or not they have agreed. No figure counts it.',
    args: { ...which, contact: t.arg(contactArg) },
    resolve: (_, { broadcast, contact }, { use, caller }) =>
      use.broadcastTrials.send(caller, broadcast, contact),
  }),
  startBroadcast: t.field({
    type: Broadcast,
    description:
      'Starts a broadcast, or goes on with a paused one. Its recipients are chosen when it first starts.',
    args: { ...which, at: t.arg({ type: 'DateTime', description: 'When. Now, if left out.' }) },
    resolve: (_, { broadcast, at }, { use, caller }) => use.broadcasts.start(caller, broadcast, at),
  }),
  pauseBroadcast: t.field({
    type: Broadcast,
    description: 'Stops it until it is started again. One that has not begun becomes a draft.',
    args: which,
    resolve: (_, { broadcast }, { use, caller }) => use.broadcasts.pause(caller, broadcast),
  }),
  cancelBroadcast: t.field({
    type: Broadcast,
    description: 'Stops it for good.',
    args: which,
    resolve: (_, { broadcast }, { use, caller }) => use.broadcasts.cancel(caller, broadcast),
  }),
  deleteBroadcast: t.id({
    description:
      'Deletes one that is not under way, with its results, and gives its id. Its messages stay in their conversations.',
    args: which,
    resolve: async (_, { broadcast }, { use, caller }) => (await use.broadcasts.delete(caller, broadcast)).id,
  }),
  setBroadcastLimits: t.field({
    type: Limits,
    description: 'Tells Turno what the service allows a channel. What is left out stays.',
    args: {
      channel: t.arg.id({ required: true, description: "The channel's id." }),
      perSecond: t.arg.int({ description: 'Messages a second, up to 1,000.' }),
      perDay: t.arg.int({ description: "The number's messaging limit in WhatsApp Manager." }),
    },
    resolve: (_, input, { use, caller }) => use.broadcastLimits.set(caller, snakeKeys(input)),
  }),
}));
