import type { Words } from './words.js';

export const ACCESS: Words = {};
