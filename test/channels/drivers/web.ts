import { webNetwork } from '../../../channels/web/network.js';
import { Client } from '../../support/client.js';
import { connectWeb, Visitor } from '../../surfaces/web/visitor.js';
import { attachedTo, upload } from '../files.js';

export default {
  name: 'Web',
  externalType: 'WEB',
  pushes: true,
  can: webNetwork().can,
  async connect({ world, admin, agent }) {
    const { path } = await connectWeb(admin, agent);
    return {
      async customer() {
        const visitor = await Visitor.arrive(world.gateway, path);
        const stream = await visitor.listen();
        const replies = () => stream.entries().filter(({ from }) => from !== 'customer');
        return {
          say: (text) => visitor.say(text),
          sayAgain: ({ text, key }) => visitor.say(text, { key }),
          press(label, reply = -1) {
            const { id: entry, buttons } = replies().at(reply);
            return visitor.say(label, {
              pressed_button: true,
              button: { entry, index: buttons.indexOf(label) },
            });
          },
          sendFile: async (file, caption) =>
            visitor.say(caption, {
              files: [await upload(new Client(world.gateway, visitor.token), file, path)],
            }),
          attached: () => attachedTo(world, replies()),
          drafts: () => stream.events('draft').map(({ text }) => text),
          received: () => replies().map(({ text, buttons }) => ({ text, buttons })),
        };
      },
    };
  },
};
