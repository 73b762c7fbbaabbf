// A worker thread that compiles one regex.
import { parentPort, workerData } from 'node:worker_threads';
import { compileRegex } from './compile.js';

parentPort?.postMessage(compileRegex(workerData));
