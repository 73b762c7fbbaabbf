import type { Memory as MemoryRow } from '../src/features/memory/entities.js';
import { Agent } from './agent.js';
import { agentFilter, builder, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact } from './contact.js';
import { load } from './loaders.js';

const Memory = builder.objectRef<MemoryRow>('Memory').implement({
  description: 'What one agent remembers of one contact.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For deleteMemory.' }),
    agent: t.field({
      type: Agent,
      description: 'Who remembers.',
      resolve: ({ agentId }, _, context) => present(load.agent(context, agentId)),
    }),
    contact: t.field({
      type: Contact,
      description: 'Who it is about.',
      resolve: ({ contactId }, _, context) => present(load.contact(context, contactId)),
    }),
    facts: t.exposeStringList('facts', { description: 'As a model noted them.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it last changed.' }),
  }),
});

const MemoryConnection = connectionOf(Memory);

builder.queryField('memories', (t) =>
  t.field({
    type: MemoryConnection,
    description: 'What agents with memoryEnabled remember.',
    args: {
      agent: t.arg(agentFilter),
      contact: t.arg.id({ description: 'Only what is about this contact.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.memories.list(caller, args, args),
  }),
);

builder.mutationField('deleteMemory', (t) =>
  t.field({
    type: Memory,
    description:
      'Makes an agent forget, and returns what is left. The same conversation does not bring it back.',
    args: {
      memory: t.arg.id({ required: true, description: 'Its id.' }),
      fact: t.arg.string({ description: 'The one fact to delete. All of them if left out.' }),
    },
    resolve: (_, { memory, fact }, { use, caller }) => use.memories.forget(caller, memory, fact ?? null),
  }),
);
