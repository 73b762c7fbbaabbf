import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, expect } from 'vitest';
import { whatsappCloudNetwork } from '../../../channels/whatsapp-cloud/network.js';
import { startWhatsAppCloud } from '../../fakes/whatsapp-cloud.js';
import { memoryHost } from '../memory-host.js';

let meta;
beforeAll(async () => {
  meta = await startWhatsAppCloud();
});
afterAll(() => meta.close());

/** The channel alone, between a fake Meta and a host in memory, with a customer who has not written. */
export function openNumber(atMeta = {}, settings = {}) {
  const number = meta.addNumber(atMeta);
  const { id: phoneNumberId, accessToken, appSecret, verifyToken, accountId: businessAccountId } = number;
  const secrets = { phoneNumberId, accessToken, appSecret, verifyToken, businessAccountId, ...settings };
  const host = memoryHost();
  const channel = whatsappCloudNetwork({ apiRoot: meta.url }).open({ secrets, webhook: null }, host);
  const ana = number.person();

  /** Gives the messages that the changes became. */
  async function post(...changes) {
    const body = Buffer.from(JSON.stringify({ object: 'whatsapp_business_account', entry: [{ changes }] }));
    const headers = {
      'x-hub-signature-256': `sha256=${createHmac('sha256', appSecret).update(body).digest('hex')}`,
    };
    expect(await channel.receive({ method: 'POST', headers, body })).toEqual({ status: 200 });
    return host.accepted.splice(0);
  }
  const send = (reply, chat = ana.phone) => channel.send(chat, { text: '', buttons: [], ...reply }, 'd:0');
  return { meta, number, host, channel, ana, post, send };
}
