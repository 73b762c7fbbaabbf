// The gateway of the given build. Its turn limit is shorter, so that a model that hangs does not cost a minute.
import { subscribe } from 'node:diagnostics_channel';
import { pathToFileURL } from 'node:url';

const [build, turnLimitMs] = process.argv.slice(2);
const { startApp } = await import(pathToFileURL(`${build}/src/app/start.js`));
const { loadConfig } = await import(pathToFileURL(`${build}/src/app/config.js`));

// The fakes note which process made each send.
subscribe('undici:request:create', ({ request }) => request.addHeader('x-pid', String(process.pid)));
process.on('disconnect', () => process.exit(1));
const app = await startApp(loadConfig(process.env), {
  turnLimitMs: Number(turnLimitMs),
  onFatal(reason) {
    console.error(reason);
    process.exit(1);
  },
});
process.send(app.url);
