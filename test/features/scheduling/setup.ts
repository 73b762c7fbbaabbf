import { lastUserText } from '../../fakes/openai.js';

export const WEEK = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
export const daily = (from, to) => WEEK.map((weekday) => ({ weekday, from, to }));

/** Six hours behind UTC all year. */
export const ZONE = 'America/Mexico_City';
const started = Date.now();

/** The date in that zone, some days from today. */
export const day = (ahead) => new Date(started + (ahead * 24 - 6) * 3_600_000).toISOString().slice(0, 10);

export const CREATE_RESOURCE =
  'mutation ($input: ResourceInput!) { createResource(input: $input) { id name } }';
export const UPDATE_RESOURCE = `mutation ($id: ID!, $input: ResourcePatch!, $keep: Boolean) {
  updateResource(resource: $id, input: $input, keepBookings: $keep) { name slotMinutes reminderMinutes } }`;
export const CREATE_BOOKING =
  'mutation ($input: BookingInput!) { createBooking(input: $input) { id startsAt name } }';
export const CANCEL_BOOKING =
  'mutation ($id: ID!, $notify: Boolean) { cancelBooking(booking: $id, notify: $notify) { status } }';

export const resourceInput = (fields = {}) => ({
  name: 'Dra. Ana López',
  timezone: ZONE,
  slotMinutes: 60,
  hours: daily('09:00', '17:00'),
  ...fields,
});

export async function addResource(client, fields = {}) {
  return (await client.graphql(CREATE_RESOURCE, { input: resourceInput(fields) })).createResource;
}

export async function book(client, startsAt, fields = {}) {
  return (await client.graphql(CREATE_BOOKING, { input: { startsAt, name: 'Walk-in', ...fields } }))
    .createBooking;
}

export async function bookingsOf(client, fields = 'startsAt status', filter = '') {
  const { bookings } = await client.graphql(`{ bookings(first: 100 ${filter}) { nodes { ${fields} } } }`);
  return bookings.nodes.reverse();
}

/** A message that makes the obedient model call a tool. */
export const order = (name, input = {}) => JSON.stringify({ name, arguments: input });

/** A model that makes the call that the message spells out, and answers with the result, safe from Markdown. */
export function obedient(body) {
  const last = body.messages.at(-1);
  if (last.role === 'tool') return Buffer.from(last.content).toString('hex');
  return { calls: [JSON.parse(lastUserText(body).split('\n').at(-1))] };
}

export const resultIn = (reply) => JSON.parse(Buffer.from(reply, 'hex').toString());

/** A new tenant with those resources, and a way to use its agent's tools as a customer. */
export async function business(world, resources = [{}], agentFields = {}) {
  const admin = await world.root.newTenant();
  const made = [];
  for (const fields of resources) made.push(await addResource(admin, fields));
  const agent = await admin.createAgent({ schedules_enabled: true, ...agentFields });
  world.provider.answer(obedient);
  const call = async (name, input = {}, who = { external_ref: 'ana' }) =>
    resultIn((await admin.run(agent, order(name, input), who)).response);
  return { admin, agent, resource: made[0], call };
}

export async function addService(client, fields = {}) {
  const create = 'mutation ($input: ServiceInput!) { createService(input: $input) { id name } }';
  return (await client.graphql(create, { input: { name: 'Limpieza', minutes: 30, ...fields } }))
    .createService;
}

export const MOVE_BOOKING = `mutation ($id: ID!, $startsAt: String!, $resource: ID, $notify: Boolean) {
  moveBooking(booking: $id, startsAt: $startsAt, resource: $resource, notify: $notify) { id startsAt endsAt } }`;

export const setDiary = (client, input) =>
  client.graphql(
    'mutation ($input: DiarySettingsPatch!) { updateDiarySettings(input: $input) { currency } }',
    { input },
  );

/** The free starts of a day, as times of day in `ZONE`. */
export async function freeTimes(client, date, filter = '') {
  const query = `{ availableSlots(from: "${date}", to: "${date}" ${filter}) { startsAt } }`;
  return (await client.graphql(query)).availableSlots.map(({ startsAt }) => timeOf(startsAt));
}

export const timeOf = (instant) => new Date(Date.parse(instant) - 6 * 3_600_000).toISOString().slice(11, 16);
