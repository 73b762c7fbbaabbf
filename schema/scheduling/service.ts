import type { Service as ServiceRow } from '../../src/features/scheduling/entities.js';
import { MAX_BUFFER_MINUTES, MAX_SLOT_MINUTES } from '../../src/features/scheduling/resource-input.js';
import { builder, snakeKeys, type Types } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { byId } from '../context.js';
import { loadResources, Resource } from './resource.js';

const ABOUT = {
  name: 'What customers know it as. No two differ only in case or accents.',
  minutes: `How long it takes, from 5 to ${MAX_SLOT_MINUTES}.`,
  bufferMinutes: `How long the resource stays busy after it, up to ${MAX_BUFFER_MINUTES}. This may run past closing time.`,
  price: "In the diary's currency.",
  aliases: 'Other names that customers use for it.',
  resources: 'Who gives it. With none, all resources do.',
};

export const loadService = byId(({ use, caller }, ids) => use.services.byIds(caller, ids));

export const Service = builder.objectRef<ServiceRow>('Service').implement({
  description: 'What a customer comes for. It sets the length of their booking.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    minutes: t.exposeInt('minutes', { description: ABOUT.minutes }),
    bufferMinutes: t.exposeInt('bufferMinutes', { description: ABOUT.bufferMinutes }),
    price: t.exposeFloat('price', { nullable: true, description: ABOUT.price }),
    aliases: t.exposeStringList('aliases', { description: ABOUT.aliases }),
    everyResource: t.boolean({
      description: 'Whether every resource gives it, also those that are added later.',
      resolve: ({ resourceIds }) => resourceIds.length === 0,
    }),
    resources: t.field({
      type: [Resource],
      description: `${ABOUT.resources} If those that were named are all deleted, nobody does.`,
      resolve: ({ resourceIds }, _, context) => loadResources(context, resourceIds),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

function inputFields<Required extends boolean>(
  t: PothosSchemaTypes.InputFieldBuilder<Types, 'InputObject'>,
  required: Required,
) {
  return {
    name: t.string({ required, description: ABOUT.name }),
    minutes: t.int({ required, description: ABOUT.minutes }),
    bufferMinutes: t.int({ description: ABOUT.bufferMinutes }),
    price: t.float({ description: ABOUT.price }),
    aliases: t.stringList({ description: ABOUT.aliases }),
    resources: t.idList({ description: `${ABOUT.resources} By id or name.` }),
  };
}

const ServiceInput = builder.inputType('ServiceInput', {
  description: 'A new service.',
  fields: (t) => inputFields(t, true),
});

const ServicePatch = builder.inputType('ServicePatch', {
  description: 'Changes to a service. What is left out stays.',
  fields: (t) => inputFields(t, false),
});

const ServiceConnection = connectionOf(Service);
const serviceArg = { type: 'ID', required: true, description: "The service's id or name." } as const;

builder.queryField('services', (t) =>
  t.field({
    type: ServiceConnection,
    description: 'What customers can book.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.services.list(caller, page),
  }),
);

builder.mutationFields((t) => ({
  createService: t.field({
    type: Service,
    description: 'Creates a service. Every agent with schedulesEnabled offers it at once.',
    args: { input: t.arg({ type: ServiceInput, required: true, description: 'The service.' }) },
    resolve: (_, { input }, { use, caller }) => use.services.create(caller, snakeKeys(input)),
  }),
  updateService: t.field({
    type: Service,
    description: 'Changes a service. Bookings keep the length and the buffer that they have.',
    args: {
      service: t.arg(serviceArg),
      input: t.arg({ type: ServicePatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { service, input }, { use, caller }) =>
      use.services.update(caller, service, snakeKeys(input)),
  }),
  deleteService: t.id({
    description:
      'Deletes a service, and returns its id. Its bookings stay, and nobody waits for it any more.',
    args: { service: t.arg(serviceArg) },
    resolve: async (_, { service }, { use, caller }) => (await use.services.delete(caller, service)).id,
  }),
}));
