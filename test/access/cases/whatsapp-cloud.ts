import { onTestFinished } from 'vitest';
import { connectCall } from '../../channels/whatsapp-cloud/setup.js';
import { startWhatsAppCloud } from '../../fakes/whatsapp-cloud.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin, { gateway }) {
    const meta = await startWhatsAppCloud();
    onTestFinished(() => meta.close());
    // The gateway reads the address of Meta's API when it starts.
    await gateway.stop();
    gateway.env.TURNO_WHATSAPP_API_ROOT = meta.url;
    await gateway.start();
    return { agent: await admin.createAgent(), number: meta.addNumber() };
  },
  rows: {
    'Mutation.connectWhatsAppCloud': {
      role: 'admin',
      call: ({ agent, number }) => connectCall(agent, number),
    },
  },
});
