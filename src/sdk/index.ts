export * from './channel.js';
export * from './integration.js';
export * from './message.js';
export type { Problem } from './problem.js';
