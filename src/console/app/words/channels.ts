import type { Words } from './words.js';

export const CHANNELS: Words = {};
