// A worker thread that compiles one regex.
// biome-ignore lint/style/noRestrictedImports: the thread only computes.
import { parentPort, workerData } from 'node:worker_threads';
import { compileRegex } from './compile.js';

parentPort?.postMessage(compileRegex(workerData));
