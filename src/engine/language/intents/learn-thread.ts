// A worker thread that learns one agent's intents.
import { parentPort, workerData } from 'node:worker_threads';
import { Pace } from '../../pace.js';
import { learn } from './learn.js';

parentPort?.postMessage(await new Pace().run(learn(workerData)));
