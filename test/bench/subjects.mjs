import { fileURLToPath } from 'node:url';
import { startChild } from './child.mjs';
import { startTurno } from './turno.mjs';

/** By the name that `--only` takes. Once started, each one calls `setWebhook` on its fake Bot API. */
export const SUBJECTS = {
  grammy: { label: 'grammY, no storage', start: peer('grammy') },
  chat: { label: 'Chat SDK, Redis', start: peer('chat') },
  turno: { label: 'Turno, PostgreSQL and Redis', start: startTurno },
};

function peer(name) {
  return (scope, { folder, apiRoot, redisUrl }) =>
    startChild(scope, {
      name,
      command: process.execPath,
      args: [fileURLToPath(new URL(`peers/${name}.mjs`, import.meta.url))],
      folder,
      env: { API_ROOT: apiRoot, REDIS_URL: redisUrl },
    });
}
