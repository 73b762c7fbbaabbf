import { addResource, addService, book, day } from '../../../features/scheduling/setup.js';
import { textsSent } from '../../../support/gateway.js';
import { cases } from '../table.js';

const made = async (admin, mutation) =>
  (await admin.graphql(`mutation { made: ${mutation} { id } }`)).made.id;

export default cases({
  async fixtures(admin, world) {
    await addResource(admin);
    const { bot } = await world.botWith({ fallback_mode: 'message' }, admin);
    await bot.post(bot.text(1, 'hola'));
    await textsSent(bot, 1, 1);
    const [{ id: contact }] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
    const entry = await made(admin, `addToWaitlist(input: { contact: "${contact}" })`);
    // A freed time, so that there is an offer too.
    await made(admin, `cancelBooking(booking: "${(await book(admin, `${day(3)}T10:00`)).id}")`);
    await textsSent(bot, 1, 2);
    await admin.graphql('mutation { updateDiarySettings(input: { currency: "MXN" }) { currency } }');
    return {
      contact,
      entry,
      service: (await addService(admin)).id,
      closure: await made(admin, `addClosure(input: { from: "${day(9)}" })`),
    };
  },
  rows: {
    'Query.services': { role: 'operator', namesNothing: true, call: () => '{ services { nodes { id } } }' },
    'Mutation.createService': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { createService(input: { name: "Implant", minutes: 90 }) { id } }',
    },
    'Mutation.updateService': {
      role: 'admin',
      call: ({ service }) =>
        `mutation { updateService(service: "${service}", input: { price: 5 }) { price } }`,
    },
    'Mutation.deleteService': {
      role: 'admin',
      call: ({ service }) => `mutation { deleteService(service: "${service}") }`,
    },
    'Query.closures': { role: 'operator', namesNothing: true, call: () => '{ closures { id } }' },
    'Query.hoursOn': {
      role: 'operator',
      call: () => `{ hoursOn(day: "${day(9)}", resource: "lopez") { usual } }`,
    },
    'Mutation.addClosure': {
      role: 'operator',
      namesNothing: true,
      call: () => `mutation { addClosure(input: { from: "${day(12)}" }) { id } }`,
    },
    'Mutation.removeClosure': {
      role: 'operator',
      call: ({ closure }) => `mutation { removeClosure(closure: "${closure}") }`,
    },
    'Query.diarySettings': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ diarySettings { currency } }',
    },
    'Mutation.updateDiarySettings': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { updateDiarySettings(input: { cutoffMinutes: 60 }) { currency } }',
    },
    'Query.waitlist': { role: 'operator', namesNothing: true, call: () => '{ waitlist { nodes { id } } }' },
    'Mutation.addToWaitlist': {
      role: 'operator',
      call: ({ contact }) =>
        `mutation { addToWaitlist(input: { contact: "${contact}", name: "Leo" }) { id } }`,
    },
    'Mutation.removeFromWaitlist': {
      role: 'operator',
      call: ({ entry }) => `mutation { removeFromWaitlist(entry: "${entry}") }`,
    },
  },
  open: {
    operator: {
      Service: 'id name minutes bufferMinutes price aliases everyResource resources createdAt updatedAt',
      DayHours: 'resource day hours usual note bookings busy',
      BusyTime: 'startsAt endsAt held',
      Closure: 'id from to hours note wholeBusiness resources',
      DiarySettings: 'cutoffMinutes quietHours offerMinutes currency wordings',
      Wording: 'kind language text template',
      WordingTemplate: 'name language parameters',
      WaitlistEntry: 'id contact name service resource from to hours offer createdAt',
      WaitlistOffer: 'resource startsAt expiresAt',
    },
  },
});
