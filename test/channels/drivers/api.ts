import { unique } from '../../support/client.js';
import { attachedTo, upload } from '../files.js';

export default {
  name: 'the API',
  externalType: 'API',
  pushes: false,
  can: { push: false, writeFirst: false, files: true },
  connect: ({ world, admin, agent }) => ({
    customer() {
      const external_ref = unique('customer');
      const repliesByRun = new Map();
      const call = async (said) => {
        const answer = await admin.rest(
          'POST',
          admin.runPath(agent),
          { message: said.message, files: said.files, external_ref },
          { 'idempotency-key': said.key },
        );
        repliesByRun.set(answer.run_id, answer.replies);
        return said;
      };
      const say = (message) => call({ message, key: unique('key') });
      const replies = () => [...repliesByRun.values()].flat();
      return {
        say,
        sayAgain: call,
        press: (label) => say(label),
        sendFile: async (file, message) =>
          call({ message, files: [await upload(admin, file)], key: unique('key') }),
        attached: () => attachedTo(world, replies()),
        received: () => replies().map(({ text, buttons }) => ({ text, buttons })),
      };
    },
  }),
};
