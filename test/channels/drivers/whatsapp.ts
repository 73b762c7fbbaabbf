import { randomInt } from 'node:crypto';
import { whatsappNetwork } from '../../../channels/whatsapp/network.js';
import { startWhatsApp } from '../../fakes/baileys.js';
import { pair } from '../whatsapp/setup.js';

const ITEM = /\n+\d+\. (.*)/g;

const STATUS = { failed: 0, delivered: 3, read: 4 };

export default {
  name: 'WhatsApp on Baileys',
  externalType: 'WHATSAPP',
  pushes: true,
  can: whatsappNetwork().can,
  maxLength: 4096,
  start: startWhatsApp,
  async connect({ admin, agent, service }) {
    const { phone } = await pair(service, admin, agent);
    return {
      failNextSend: () => void phone.failSends++,
      customer({ id = `346${randomInt(1e7, 5e7)}`, dialled = undefined } = {}) {
        const person = phone.customer({ number: id, dialled });
        const quote = (reply, text) => {
          const { id: stanzaId, text: conversation } = person.received().at(reply);
          return person.say({
            extendedTextMessage: { text, contextInfo: { stanzaId, quotedMessage: { conversation } } },
          });
        };
        const received = () =>
          person.received().map(({ text }) => ({
            text: text.replace(ITEM, ''),
            buttons: [...text.matchAll(ITEM)].map(([, label]) => label),
          }));
        return {
          say: (text) => person.say(text),
          sayAgain: (message) => phone.deliver(message),
          press(label, reply = -1) {
            const number = String(received().at(reply).buttons.indexOf(label) + 1);
            return reply === -1 ? person.say(number) : quote(reply, number);
          },
          quote,
          edit: ({ key }, conversation) =>
            person.say({ protocolMessage: { key, type: 'MESSAGE_EDIT', editedMessage: { conversation } } }),
          clickAd: (title) =>
            person.say({ extendedTextMessage: { contextInfo: { externalAdReply: { title } } } }),
          phone: person.number,
          provePhone: () => person.say('hola', { key: { remoteJid: person.lid, remoteJidAlt: person.jid } }),
          ownerSends: () =>
            person.say({ requestPaymentMessage: { amount1000: 5000 } }, { key: { fromMe: true } }),
          report: (reply, status) => person.report(person.received()[reply], STATUS[status]),
          sendFile: async ({ name: fileName, mimeType: mimetype, bytes }, caption) =>
            person.say({
              documentMessage: { ...(await service.upload('document', bytes)), fileName, mimetype, caption },
            }),
          serviceIds: () => person.received().map(({ id }) => id),
          attached: () =>
            Promise.all(
              person
                .received()
                .filter(({ part }) => part)
                .map((sent) => {
                  const {
                    mediaKey,
                    degreesLatitude: latitude,
                    degreesLongitude: longitude,
                    name,
                    address,
                  } = sent.part;
                  return mediaKey ? service.open(sent) : { latitude, longitude, name, address };
                }),
            ),
          sendUnreadable: () => person.say({ stickerMessage: { mimetype: 'image/webp' } }),
          received,
        };
      },
    };
  },
};
