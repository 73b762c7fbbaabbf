/** Where a message goes, in the Bot API's own parameter names. */
export interface Address {
  chat_id: number;
  message_thread_id?: number;
}

/** Telegram refuses this thread id in a send: the General topic is addressed as the chat itself. */
const GENERAL_TOPIC = 1;

/** A conversation's address: the chat's id, with the topic's if there is one, since each topic is a conversation. */
export function chatName(chatId: number, topicId?: number): string {
  return topicId === undefined || topicId === GENERAL_TOPIC ? String(chatId) : `${chatId}:${topicId}`;
}

/** Reads a name that `chatName` made. */
export function addressOf(chat: string): Address {
  const [chatId, topicId] = chat.split(':');
  return { chat_id: Number(chatId), message_thread_id: topicId === undefined ? undefined : Number(topicId) };
}
