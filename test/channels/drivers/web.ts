import { webNetwork } from '../../../channels/web/network.js';
import { connectWeb, Visitor } from '../../surfaces/web/visitor.js';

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
        return {
          say: (text) => visitor.say(text),
          sayAgain: ({ text, key }) => visitor.say(text, { key }),
          press: (label) => visitor.say(label, { pressed_button: true }),
          drafts: () => stream.events('draft').map(({ text }) => text),
          received: () =>
            stream
              .entries()
              .filter(({ from }) => from !== 'customer')
              .map(({ text, buttons }) => ({ text, buttons })),
        };
      },
    };
  },
};
