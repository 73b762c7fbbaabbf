import type { Offer, Wait } from '../../src/features/scheduling/entities.js';
import { builder, present } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { Contact } from '../contact.js';
import { byParent } from '../context.js';
import { load } from '../loaders.js';
import { ABOUT } from './booking-type.js';
import { Hours } from './hours.js';
import { loadResource, Resource } from './resource.js';
import { loadService, Service } from './service.js';

const loadHeld = byParent(
  ({ use, caller }, ids) => use.waits.heldFor(caller, ids),
  ({ waitId }) => waitId,
);

const WaitlistOffer = builder.objectRef<Offer>('WaitlistOffer').implement({
  description: 'A freed time that is held for someone who waits.',
  fields: (t) => ({
    resource: t.field({
      type: Resource,
      description: 'Who or what is held.',
      resolve: ({ resourceId }, _, context) => present(loadResource(context, resourceId)),
    }),
    startsAt: t.expose('startsAt', { type: 'DateTime', description: 'When it starts.' }),
    expiresAt: t.expose('expiresAt', {
      type: 'DateTime',
      description: 'When it passes to the next who waits.',
    }),
  }),
});

const WaitlistEntry = builder.objectRef<Wait>('WaitlistEntry').implement({
  description: 'Someone who is offered a time if one is freed. Who joined first is asked first.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    contact: t.field({
      type: Contact,
      description: 'Who is written to.',
      resolve: ({ contactId }, _, context) => present(load.contact(context, contactId)),
    }),
    name: t.exposeString('name', { nullable: true, description: `${ABOUT.name} Null for the contact.` }),
    service: t.field({
      type: Service,
      nullable: true,
      description: 'What they want.',
      resolve: ({ serviceId }, _, context) => (serviceId ? loadService(context, serviceId) : null),
    }),
    resource: t.field({
      type: Resource,
      nullable: true,
      description: 'Null if any will do.',
      resolve: ({ resourceId }, _, context) => (resourceId ? loadResource(context, resourceId) : null),
    }),
    from: t.expose('startsAt', { type: 'DateTime', description: 'The earliest start that suits them.' }),
    to: t.expose('endsAt', { type: 'DateTime', description: 'It must start before then.' }),
    hours: t.expose('hours', { type: Hours, description: 'The part of the day in which it must start.' }),
    offer: t.field({
      type: WaitlistOffer,
      nullable: true,
      description: 'The time that is held for them right now.',
      resolve: async ({ id }, _, context) => (await loadHeld(context, id))[0],
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When they joined.' }),
  }),
});

const WaitlistInput = builder.inputType('WaitlistInput', {
  description: 'A place on the waiting list. It needs a contact or a phone.',
  fields: (t) => ({
    contact: t.id({ description: 'Who is written to.' }),
    phone: t.string({ description: ABOUT.phone }),
    name: t.string({ description: ABOUT.name }),
    service: t.id({ description: "The service's id or name." }),
    resource: t.id({ description: "The resource's id or name. Any, if left out." }),
    from: t.string({ description: 'The first day or time. Now, if left out.' }),
    to: t.string({ description: 'The last day, or a time to stop before. 30 days on, if left out.' }),
    after: t.string({ description: 'The earliest time of day, such as "15:00".' }),
    before: t.string({ description: 'The time of day before which it must start.' }),
  }),
});

const WaitlistConnection = connectionOf(WaitlistEntry);

builder.queryField('waitlist', (t) =>
  t.field({
    type: WaitlistConnection,
    description: 'Those who still wait for a time, the latest to join first.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.waits.list(caller, page),
  }),
);

builder.mutationFields((t) => ({
  addToWaitlist: t.field({
    type: WaitlistEntry,
    description: 'Puts someone on the waiting list. Refused if no channel reaches them.',
    args: { input: t.arg({ type: WaitlistInput, required: true, description: 'Who waits, and for what.' }) },
    resolve: (_, { input }, { use, caller }) => use.waits.add(caller, input),
  }),
  removeFromWaitlist: t.id({
    description: 'Takes someone off the waiting list, and returns the id. A time held for them is passed on.',
    args: { entry: t.arg.id({ required: true, description: "The entry's id." }) },
    resolve: async (_, { entry }, { use, caller }) => (await use.waits.remove(caller, entry)).id,
  }),
}));
