import { addMember, Person } from '../../../support/members.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin, world) {
    await new Person(world.gateway).auth('token', { token: admin.token });
    const query = 'mutation { inviteMember(email: "new@example.com", role: OPERATOR) { url } }';
    await admin.rest('POST', '/graphql', { query }, { 'idempotency-key': 'invite' });
    const [invitation] = (await admin.graphql('{ invitations { id } }')).invitations;
    return { invitation, member: await addMember(world.gateway, admin, 'Front desk') };
  },
  rows: {
    'Query.members': { role: 'operator', namesNothing: true, call: () => '{ members { id } }' },
    'Query.invitations': { role: 'admin', namesNothing: true, call: () => '{ invitations { id } }' },
    'Query.auditEntries': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ auditEntries { nodes { id } } }',
    },
    'Mutation.inviteMember': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { inviteMember(email: "other@example.com", role: ADMIN) { url } }',
    },
    'Mutation.revokeInvitation': {
      role: 'admin',
      call: ({ invitation }) => `mutation { revokeInvitation(invitation: "${invitation.id}") { id } }`,
    },
    'Mutation.setMemberRole': {
      role: 'admin',
      call: ({ member }) => `mutation { setMemberRole(member: "${member.id}", role: ADMIN) { id } }`,
    },
    'Mutation.removeMember': {
      role: 'admin',
      call: ({ member }) => `mutation { removeMember(member: "${member.id}") { id } }`,
    },
    'Mutation.createResetLink': {
      role: 'admin',
      call: ({ member }) => `mutation { createResetLink(member: "${member.email}") { url } }`,
    },
  },
  open: { operator: { Member: 'id name email role isMe' } },
});
