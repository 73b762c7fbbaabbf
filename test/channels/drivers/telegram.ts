import { expect } from 'vitest';

export default {
  name: 'Telegram',
  externalType: 'TELEGRAM',
  pushes: true,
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
          press: (label) => post(bot.press(chat, label)),
          sendUnreadable: () => post(bot.message(chat, { sticker: { file_id: 'a', file_unique_id: 'a' } })),
          received: () => bot.sent(chat).map(({ text, buttons }) => ({ text, buttons })),
        };
      },
    };
  },
};
