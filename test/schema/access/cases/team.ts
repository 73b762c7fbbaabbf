import { addMember } from '../../../support/members.js';
import { cases } from '../table.js';

export default cases({
  fixtures: (admin, world) => addMember(world.gateway, admin, 'Front desk'),
  rows: {
    'Query.members': { role: 'operator', namesNothing: true, call: () => '{ members { id } }' },
  },
  open: { operator: { Member: 'id name email role isMe' } },
});
