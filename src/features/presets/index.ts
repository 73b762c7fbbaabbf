import type { Feature } from '../../core/feature.js';
import { Presets } from './presets.js';
import { Samples } from './samples.js';

export { type Demo, installDemo } from './demo.js';
export { type TemplateJson, templateJson } from './json.js';
export { presetInput, templateInput } from './presets.js';

/** Ready-made agents, and the demo. */
export const presets = {
  start: ({ database, agents }) => ({
    use: { samples: new Samples(database), presets: new Presets(database, agents) },
  }),
} satisfies Feature;
