import { startWhatsApp } from '../../fakes/baileys.js';
import { pair } from '../whatsapp/setup.js';

const ITEM = /\n+\d+\. (.*)/g;

export default {
  name: 'WhatsApp on Baileys',
  externalType: 'WHATSAPP',
  pushes: true,
  maxLength: 4096,
  start: startWhatsApp,
  async connect({ admin, agent, service }) {
    const { phone } = await pair(service, admin, agent);
    return {
      failNextSend: () => void phone.failSends++,
      customer() {
        const person = phone.customer();
        const received = () =>
          person.received().map(({ text }) => ({
            text: text.replace(ITEM, ''),
            buttons: [...text.matchAll(ITEM)].map(([, label]) => label),
          }));
        return {
          say: (text) => person.say(text),
          sayAgain: (message) => phone.deliver(message),
          press: (label) => person.say(String(received().at(-1).buttons.indexOf(label) + 1)),
          sendUnreadable: () => person.say({ stickerMessage: { mimetype: 'image/webp' } }),
          received,
        };
      },
    };
  },
};
