// Installs Turno outside the checkout, as a user would, and checks that the installed copy has every part.
// Usage: node test/package/check.mjs [--git | --docker]. It installs a tarball, or the last commit from a git URL, or
// what the Dockerfile's steps make. Any warning from npm fails it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { CHECKOUT, fromDockerfile, fromGit, fromTarball } from './install.mjs';

const { values: flags } = parseArgs({ options: { git: { type: 'boolean' }, docker: { type: 'boolean' } } });
const folder = mkdtempSync(join(tmpdir(), 'turno-package-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const { bin, installed } = (flags.git ? fromGit : flags.docker ? fromDockerfile : fromTarball)(folder);
const env = { PATH: process.env.PATH, PORT: '0' };

/** Gives `work` the address of a gateway, and stops that afterwards. */
async function serving(settings, work) {
  const child = spawn(bin, ['serve', '--demo'], {
    cwd: folder,
    env: { ...env, ...settings },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 300_000,
  });
  const exited = once(child, 'exit');
  try {
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
    const url = /running at (http:[^\s,]+)/.exec(line)?.[1];
    assert.ok(url, 'Turno did not start');
    await work(url);
  } finally {
    child.kill();
    await exited;
  }
  assert.equal(child.exitCode, 0, 'Turno did not stop cleanly');
}

function clientOf(url, dataDir = 'turno-data') {
  const token = readFileSync(join(folder, dataDir, 'admin-token'), 'utf8').trim();
  async function call(path, init) {
    const response = await fetch(new URL(path, url), init);
    const text = await response.text();
    assert.ok(response.ok, `${path} answered ${response.status}: ${text.slice(0, 300)}`);
    return text;
  }
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const post = async (path, body) =>
    JSON.parse(await call(path, { method: 'POST', headers, body: JSON.stringify(body) }));
  return {
    post,
    upload: async (path, body) =>
      JSON.parse(
        await call(path, {
          method: 'POST',
          headers: { ...headers, 'content-type': 'application/octet-stream' },
          body,
        }),
      ),
    async graphql(query, variables) {
      const { data, errors } = await post('/graphql', { query, variables });
      assert.ok(!errors, errors?.[0].message);
      return data;
    },
    /** The page, followed by the scripts and style sheets that it names, which must be the gateway's own. */
    async page(path) {
      const parts = [await call(path, { headers: { accept: 'text/html' } })];
      for (const [, link] of parts[0].matchAll(
        /^\s*<(?:script|link)[^>\n]* (?:src|href)="([^"]+\.(?:js|css))"/gm,
      )) {
        const asset = new URL(link, new URL(path, url));
        assert.equal(asset.origin, url, `${path} needs ${link}`);
        parts.push(await call(asset));
      }
      return parts.join('\n');
    },
  };
}

async function demoAnswers({ post }) {
  const run = await post('/api/tenants/default/agents/demo/run', { message: 'hola' });
  assert.equal(run.status, 'success');
  assert.ok(run.response);
}

/** Each format's reader is loaded by a child process, and only when it is needed. */
const reads =
  (sample, words) =>
  async ({ upload, graphql }) => {
    const bytes = readFileSync(join(CHECKOUT, 'test/features/knowledge/samples', sample));
    const { id } = await upload(
      `/api/tenants/default/documents?title=${sample}&format=${sample.split('.')[1]}`,
      bytes,
    );
    const { searchKnowledge } = await graphql(`{ searchKnowledge(query: "${words}") { content } }`);
    assert.ok(
      searchKnowledge.some(({ content }) => content.includes(words)),
      `"${words}" was not read`,
    );
    await graphql(`mutation { deleteDocument(document: "${id}") }`);
  };

const CHECKS = {
  'the demo answers': demoAnswers,
  async 'the widget'({ page }) {
    assert.ok((await page('/chat/default/demo')).includes('attachShadow'));
  },
  async 'the console'({ page }) {
    assert.ok((await page('/console')).includes('createRoot'));
  },
  async 'the playground'({ page }) {
    assert.ok((await page('/graphql')).includes('renderYogaGraphiQL'));
  },
  async 'the presets'({ graphql }) {
    const { presets } = await graphql('{ presets { id } }');
    assert.ok(presets.length > 1);
    const { installPreset } = await graphql(
      'mutation { installPreset(preset: "taller") { agent { slug } } }',
    );
    assert.ok(installPreset.agent.slug);
  },
  async 'a web page'({ graphql }) {
    const input = '{ title: "Hours", format: HTML, content: "<p>We open at nine.</p>" }';
    const { addDocument } = await graphql(`mutation { addDocument(input: ${input}) { passageCount } }`);
    assert.equal(addDocument.passageCount, 1);
  },
  'a PDF': reads('clinica.pdf', 'Blanqueamiento'),
  'a Word document': reads('clinica.docx', 'Blanqueamiento'),
  'a workbook': reads('salon.xlsx', 'Blow dry'),
  async 'Baileys, which only a WhatsApp channel loads'() {
    const library = join(installed, 'dist/channels/whatsapp/library.js');
    const { loadBaileys } = await import(pathToFileURL(library));
    assert.ok((await loadBaileys()).initAuthCreds().noiseKey);
  },
  'the SDK, and a new integration with a migration'() {
    const script = "import { defineAction } from 'turno-gateway/sdk'";
    execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: folder, env });
    for (const step of ['new', 'test']) execFileSync(bin, ['integration', step, 'crm'], { cwd: folder, env });
  },
  async Discord({ graphql }) {
    const { integration } = await graphql('{ integration(slug: "discord") { tools { slug } } }');
    assert.ok(integration?.tools.length > 0);
    // This runs its handlers from where they are installed, against canned responses.
    execFileSync(bin, ['integration', 'test', join(installed, 'integrations/discord')], { cwd: folder, env });
  },
};

async function check(name, work) {
  try {
    await work();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}: ${error.message}`);
    process.exitCode = 1;
  }
}

async function moveToAnotherFolder() {
  const TURNO_SECRET_KEY = readFileSync(join(folder, 'turno-data/secret-key'), 'utf8').trim();
  const moved = { TURNO_DATA_DIR: 'moved', TURNO_SECRET_KEY };
  execFileSync(bin, ['restore', 'turno.backup'], { cwd: folder, env: { ...env, ...moved } });
  await serving(moved, async (url) => {
    const { runs } = await clientOf(url, 'moved').graphql('{ runs { nodes { inputMessage } } }');
    assert.deepEqual(runs.nodes, [{ inputMessage: 'hola' }]);
  });
}

await serving({}, async (url) => {
  for (const [name, work] of Object.entries(CHECKS)) await check(name, () => work(clientOf(url)));
  await check('a backup beside the gateway', () =>
    execFileSync(bin, ['backup', 'turno.backup'], { cwd: folder, env }),
  );
});
await check('its restore', moveToAnotherFolder);
