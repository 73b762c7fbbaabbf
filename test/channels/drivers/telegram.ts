import { expect } from 'vitest';
import { telegramNetwork } from '../../../channels/telegram/network.js';

export default {
  name: 'Telegram',
  externalType: 'TELEGRAM',
  pushes: true,
  can: telegramNetwork({}).can,
  maxLength: 4096,
  async connect({ world, admin, agent }) {
    const bot = world.telegram.addBot();
    await admin.connect(agent, bot);
    const post = async (update) => {
      expect(await bot.post(update)).toBe(200);
      return update;
    };
    let chats = 0;
    return {
      failNextSend: () => bot.failNext('sendMessage', { error_code: 502, description: 'Bad Gateway' }),
      customer() {
        const chat = ++chats;
        return {
          say: (text) => post(bot.text(chat, text)),
          sayAgain: post,
          press: (label, reply = -1) => post(bot.press(chat, label, { on: bot.messages(chat).at(reply) })),
          quote: (reply, text) => post(bot.text(chat, text, { reply_to_message: bot.messages(chat)[reply] })),
          edit: (said, text) => post(bot.edit(said, text)),
          phone: '34612345678',
          provePhone: () =>
            post(bot.message(chat, { contact: { phone_number: '34612345678', user_id: chat } })),
          sendFile: ({ name, mimeType, bytes }, caption) =>
            post(
              bot.message(chat, {
                caption,
                document: { ...bot.files.add(bytes), file_name: name, mime_type: mimeType },
              }),
            ),
          serviceIds: () => bot.messages(chat).map(({ message_id }) => String(message_id)),
          attached: () => bot.sent(chat).flatMap(({ file, location }) => file?.bytes ?? location ?? []),
          sendUnreadable: () => post(bot.message(chat, { sticker: { file_id: 'a', file_unique_id: 'a' } })),
          received: () => bot.sent(chat).map(({ text, buttons }) => ({ text, buttons })),
        };
      },
    };
  },
};
