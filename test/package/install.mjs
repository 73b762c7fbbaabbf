// The ways to install Turno. Each fills a folder, and gives the command and the package's folder in it.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const QUIET = ['--no-audit', '--no-fund', '--loglevel=warn'];

/** Runs a command that must succeed, and in which npm must warn of nothing. */
function run(cwd, command, ...args) {
  // Under `npm run`, npm's own settings for this checkout are in the environment.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(loglevel|local_prefix)$/.test(name)),
  );
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  const line = [command, ...args].join(' ');
  assert.equal(status, 0, `${line} failed:\n${stdout}${stderr}`);
  assert.ok(!/^npm warn/im.test(stderr), `${line} warned:\n${stderr}`);
  return stdout;
}

/** What a clone has, with the changes that are not committed yet. */
function copyOfSource(folder) {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const source = join(folder, 'source');
  for (const file of execFileSync('git', list, { cwd: CHECKOUT, encoding: 'utf8' }).split('\0'))
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(source, file));
  return source;
}

/** npm takes `allowScripts` only from the project that installs, so this one has the manual's, and allows Turno's build. */
function asDependency(folder, address) {
  const allowScripts = { '@whiskeysockets/baileys': false, protobufjs: false, [address]: true };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, allowScripts }));
  run(folder, 'npm', 'install', ...QUIET, address);
  return {
    bin: join(folder, 'node_modules/.bin/turno'),
    installed: join(folder, 'node_modules/turno-gateway'),
  };
}

/** The tarball is made in a clean copy, so `npm ci` is checked on the way, as a newcomer runs it. */
export function fromTarball(folder) {
  const source = copyOfSource(folder);
  for (const project of [source, join(source, 'test/bench')]) run(project, 'npm', 'ci', ...QUIET);
  const packed = run(
    source,
    'npm',
    'pack',
    '--ignore-scripts',
    '--loglevel=warn',
    '--pack-destination',
    folder,
  );
  return asDependency(folder, `file:${join(folder, packed.trim().split('\n').at(-1))}`);
}

export function fromGit(folder) {
  return asDependency(folder, `git+${pathToFileURL(CHECKOUT)}`);
}

/**
 * Follows the Dockerfile with no engine. Each stage is a folder that stands for `/`, this machine's Node for the base
 * image, and this user for `node`.
 */
export function fromDockerfile(folder) {
  const context = copyOfSource(folder);
  const linesOf = (file) => readFileSync(join(context, file), 'utf8').replaceAll('\\\n', ' ').split('\n');
  const admitted = linesOf('.dockerignore').flatMap((line) => (line.startsWith('!') ? [line.slice(1)] : []));
  const { uid, gid } = userInfo();
  let root;
  let workdir;

  const steps = {
    FROM([, , name = 'image']) {
      root = join(folder, name);
      mkdirSync(join(root, 'usr/local/bin'), { recursive: true });
    },
    WORKDIR([path]) {
      workdir = join(root, path);
      mkdirSync(workdir, { recursive: true });
    },
    COPY(words) {
      const stage = words[0].startsWith('--from=') ? words.shift().slice('--from='.length) : null;
      const target = words.pop();
      for (const name of words.flatMap((word) => (word === '.' ? admitted : [word]))) {
        assert.ok(stage || admitted.includes(name), `.dockerignore leaves ${name} out`);
        const to = join(workdir, target, ['.', './'].includes(target) ? basename(name) : '');
        cpSync(join(stage ? join(folder, stage) : context, name), to, {
          recursive: true,
          verbatimSymlinks: true,
        });
      }
    },
    RUN(words) {
      const command = words.map((word) => (word.startsWith('/') ? join(root, word) : word)).join(' ');
      run(workdir, 'sh', '-c', command.replace('-o node -g node', `-o ${uid} -g ${gid}`));
    },
  };
  for (const [step, ...words] of linesOf('Dockerfile').map((line) => line.split(/ +/))) steps[step]?.(words);

  // So that the checks of the SDK can import the package by its name.
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(root, 'app'), join(folder, 'node_modules/turno-gateway'));
  return { bin: join(root, 'usr/local/bin/turno'), installed: join(root, 'app') };
}
