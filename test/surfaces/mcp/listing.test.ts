import { expect, test } from 'vitest';
import { listing } from '../../../src/surfaces/mcp/listing.js';
import { TOOLS } from '../../../src/surfaces/mcp/server.js';

test.for(TOOLS)('the description of $name fits in 2 KB, and its listing leaves nothing unsaid', (tool) => {
  const { description, inputSchema } = listing(tool);
  expect(Buffer.byteLength(description)).toBeLessThanOrEqual(2000);
  expect(description).toContain(tool.guide ?? '');
  if ('action' in tool) return expect(description).toContain(tool.action.summary);

  const lines = `${description}\n${inputSchema.properties.action.description}`.split('\n');
  for (const [name, { summary }] of Object.entries(tool.actions)) {
    expect(description).toContain(name);
    expect(lines.find((line) => line.startsWith(`- ${name}(`))).toContain(`): ${summary}`);
  }
});
