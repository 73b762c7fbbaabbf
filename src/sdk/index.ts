export * from './channel.js';
export * from './integration.js';
export * from './message.js';
