import type { Words } from './words.js';

export const INTEGRATIONS: Words = {};
