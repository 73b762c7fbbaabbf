import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentConfig, agentPatch, defaultConfig } from '../../../src/core/agents/agent-input.js';

test('every default is valid, and a change that leaves a field out does not reset it', () => {
  expect(agentConfig.parse(defaultConfig())).toEqual(defaultConfig());
  expect(agentPatch.parse({ max_steps: 3 })).toEqual({ max_steps: 3 });
});

test('no two configs share a default list or map', () => {
  defaultConfig().rules.push('changed');
  defaultConfig().tools_scope.patients = [];
  expect(defaultConfig()).toMatchObject({ rules: [] });
  expect(defaultConfig().tools_scope).toEqual({});
});

test('every field of a config is in the table of the docs', () => {
  const [table] = /^## Fields$.*?^## /ms.exec(readFileSync('docs/rules.md', 'utf8'));
  expect(Object.keys(agentConfig.shape).filter((field) => !table.includes(`\`${field}\``))).toEqual([]);
});
