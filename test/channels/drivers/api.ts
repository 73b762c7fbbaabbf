import { unique } from '../../support/client.js';

export default {
  name: 'the API',
  externalType: 'API',
  pushes: false,
  can: { push: false, writeFirst: false, files: true },
  connect: ({ admin, agent }) => ({
    customer() {
      const external_ref = unique('customer');
      const repliesByRun = new Map();
      const call = async (said) => {
        const answer = await admin.rest(
          'POST',
          admin.runPath(agent),
          { message: said.message, external_ref },
          { 'idempotency-key': said.key },
        );
        repliesByRun.set(answer.run_id, answer.replies);
        return said;
      };
      const say = (message) => call({ message, key: unique('key') });
      return { say, sayAgain: call, press: say, received: () => [...repliesByRun.values()].flat() };
    },
  }),
};
