import { connectWeb, Visitor } from '../../surfaces/web/visitor.js';

export default {
  name: 'Web',
  externalType: 'WEB',
  pushes: true,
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
