import type { Words } from './words.js';

export const KNOWLEDGE: Words = {};
