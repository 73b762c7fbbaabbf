import { clinica } from './clinica.js';
import type { Preset, Template } from './shape.js';

export const TEMPLATES = new Map<string, Template>([]);

export const PRESETS = new Map<string, Preset>([['clinica', clinica]]);
