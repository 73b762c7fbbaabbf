import { citas } from './citas.js';
import { clinica } from './clinica.js';
import type { Preset, Template } from './shape.js';
import { soporte } from './soporte.js';
import { taller } from './taller.js';
import { tienda } from './tienda.js';
import { ventas } from './ventas.js';

export const TEMPLATES = new Map<string, Template>(Object.entries({ soporte, citas, ventas }));

export const PRESETS = new Map<string, Preset>(Object.entries({ taller, clinica, tienda }));
