import { addResource } from '../../../features/scheduling/setup.js';
import { cases } from '../table.js';

const connect = ({ resource, url }) =>
  `mutation { connectCalendar(resource: "${resource}", input: { kind: ICS, url: "${url}" }) { id } }`;
const feedOf = ({ resource }) => `{ resource(resource: "${resource}") { feedUrl } }`;

export default cases({
  async fixtures(admin, world) {
    const { id: resource } = await addResource(admin);
    // Its own feed is the calendar that it connects.
    const url = (await admin.graphql(feedOf({ resource }))).resource.feedUrl;
    const { id } = (await admin.graphql(connect({ resource, url }))).connectCalendar;
    await world.gateway.sql(
      `with busy as (insert into busy_times select tenant_id, resource_id, id, now(), now() + '1 hour' from calendars where id = $1)
       insert into calendar_entries select tenant_id, id, gen_random_uuid(), '' from calendars where id = $1`,
      [id],
    );
    return { resource, url, id };
  },
  rows: {
    'Query.calendars': { role: 'operator', namesNothing: true, call: () => '{ calendars { id } }' },
    'Resource.feedUrl': { role: 'admin', call: feedOf },
    'Mutation.connectCalendar': { role: 'admin', call: connect },
    'Mutation.syncCalendar': {
      role: 'operator',
      call: ({ id }) => `mutation { syncCalendar(calendar: "${id}") { id } }`,
    },
    'Mutation.disconnectCalendar': {
      role: 'admin',
      call: ({ id }) => `mutation { disconnectCalendar(calendar: "${id}") { id } }`,
    },
    'Mutation.revokeFeed': {
      role: 'admin',
      call: ({ resource }) => `mutation { revokeFeed(resource: "${resource}") { id } }`,
    },
  },
  open: { operator: { Calendar: 'id resourceId kind name error problem readAt' } },
});
