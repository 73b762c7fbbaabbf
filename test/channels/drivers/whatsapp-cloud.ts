import { randomInt } from 'node:crypto';
import { expect } from 'vitest';
import { whatsappCloudNetwork } from '../../../channels/whatsapp-cloud/network.js';
import { connect } from '../whatsapp-cloud/setup.js';

export default {
  name: 'WhatsApp Cloud API',
  externalType: 'WHATSAPP',
  pushes: true,
  can: whatsappCloudNetwork({}).can,
  maxLength: 4096,
  async connect({ world, admin, agent }) {
    const number = world.meta.addNumber({
      templates: [
        {
          name: 'ready',
          language: 'en',
          components: [
            { type: 'BODY', text: 'Order {{1}} is ready.' },
            { type: 'BUTTONS', buttons: [{ type: 'QUICK_REPLY', text: 'Precios' }] },
          ],
        },
      ],
    });
    await connect(admin, agent, number);
    const post = async (change) => {
      expect(await number.post(change)).toBe(200);
      return change;
    };
    return {
      failNextSend: () => number.failNext(131016),
      customer({ id = `346${randomInt(1e7, 5e7)}`, dialled = undefined } = {}) {
        const person = number.person({ phone: id, listedAs: dialled });
        const write = (content) => post(number.message(person, content));
        const plain = (body) => ({ type: 'text', text: { body } });
        const received = () =>
          number.sent(person).map(({ text, shown, choices }) => ({
            text: shown ?? text,
            buttons: choices.map(({ title }) => title),
          }));
        return {
          say: (text) => post(number.text(person, text)),
          sayAgain: post,
          press: (label, reply = -1) =>
            post(
              number.press(
                person,
                received().at(reply).buttons.indexOf(label),
                number.sent(person).at(reply),
              ),
            ),
          quote: (reply, text) => write({ ...plain(text), context: { id: number.sent(person)[reply].id } }),
          edit: (said, text) =>
            write({
              type: 'edit',
              edit: { original_message_id: said.value.messages[0].id, message: plain(text) },
            }),
          clickAd: (headline) => write({ ...plain('info'), referral: { headline } }),
          phone: person.phone,
          provePhone: () => write(plain('hola')),
          ownerSends: () =>
            post(number.echo(person, { type: 'interactive', interactive: { type: 'order_details' } })),
          report: (reply, status) =>
            post(number.status(number.sent(person)[reply], status, status === 'failed' ? 131026 : undefined)),
          sendFile: ({ name, mimeType, bytes }, caption) =>
            write({
              type: 'document',
              document: { id: number.addFile(bytes), filename: name, mime_type: mimeType, caption },
            }),
          serviceIds: () => number.sent(person).map(({ id }) => id),
          attached: () => number.sent(person).flatMap(({ file, location }) => file?.bytes ?? location ?? []),
          sendUnreadable: () => post(number.message(person, { type: 'sticker', sticker: { id: '1' } })),
          received,
        };
      },
    };
  },
};
