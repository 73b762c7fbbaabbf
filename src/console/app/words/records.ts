import type { Words } from './words.js';

export const RECORDS: Words = {};
