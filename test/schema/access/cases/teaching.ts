import { cases } from '../table.js';

export default cases({
  fixtures: (admin) => admin.createAgent(),
  rows: {
    'Mutation.addIntentExample': {
      role: 'admin',
      call: ({ id }) =>
        `mutation { addIntentExample(agent: "${id}", intent: "hours", message: "Open?") { id } }`,
    },
    'Mutation.answerMessage': {
      role: 'admin',
      call: ({ id }) =>
        `mutation { answerMessage(agent: "${id}", message: "Parking?", response: "Yes.") { id } }`,
    },
  },
});
