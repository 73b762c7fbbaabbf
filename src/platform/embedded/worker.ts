import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { serveSnapshots } from './snapshot.js';

export interface WorkerSetup {
  dataDir: string;
  folder: string;
  socketPath: string;
}

const { dataDir, folder, socketPath }: WorkerSetup = workerData;

if (!existsSync(folder)) {
  // Made under another name, so that a kill during the first start leaves no half-made database.
  const unfinished = `${folder}.new`;
  await rm(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished)).close();
  await rename(unfinished, folder);
}

const database = await PGlite.create(folder);
// The pool has one connection. The second place is for its replacement, while the old one is closing.
const server = new PGLiteSocketServer({ db: database, path: socketPath, maxConnections: 2 });
await server.start();
const stopSnapshots = serveSnapshots(dataDir);

parentPort?.once('message', async () => {
  stopSnapshots();
  await server.stop();
  await database.close();
  parentPort?.postMessage('closed');
});
parentPort?.postMessage('ready');
