import { setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { Agent, setGlobalDispatcher } from 'undici';
import { proxyConnector } from '../sdk/proxy.js';

/** Node's 250 ms are too few for a distant host, which then fails wherever its other address has no route. */
const ATTEMPT_MS = 2500;

/** Sets how the whole process connects, so that it also holds for each library that calls `fetch`. */
export function configureNetwork(): void {
  setDefaultAutoSelectFamilyAttemptTimeout(ATTEMPT_MS);
  setGlobalDispatcher(new Agent({ connect: proxyConnector() }));
}
