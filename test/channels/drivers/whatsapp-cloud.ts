import { expect } from 'vitest';
import { connect } from '../whatsapp-cloud/setup.js';

export default {
  name: 'WhatsApp Cloud API',
  externalType: 'WHATSAPP',
  pushes: true,
  maxLength: 4096,
  async connect({ world, admin, agent }) {
    const number = world.meta.addNumber();
    await connect(admin, agent, number);
    const post = async (change) => {
      expect(await number.post(change)).toBe(200);
      return change;
    };
    return {
      failNextSend: () => number.failNext(131016),
      customer() {
        const person = number.person();
        const received = () =>
          number
            .sent(person)
            .map(({ text, choices }) => ({ text, buttons: choices.map(({ title }) => title) }));
        return {
          say: (text) => post(number.text(person, text)),
          sayAgain: post,
          press: (label) => post(number.press(person, received().at(-1).buttons.indexOf(label))),
          sendUnreadable: () => post(number.message(person, { type: 'sticker', sticker: { id: '1' } })),
          received,
        };
      },
    };
  },
};
