// The rules of docs/architecture.md on who may import whom. Imports of types count like any other.
import { posix } from 'node:path';

/** From the top down. A file may import from its own entry and from the later ones. */
const LAYERS = [
  ['src/main.ts'],
  ['src/app'],
  ['src/surfaces', 'schema'],
  ['src/ops'],
  ['src/turns'],
  ['src/features', 'presets'],
  ['src/core'],
  ['src/model'],
  ['src/platform', 'migrations'],
  ['src/engine'],
  ['src/sdk'],
];

/** These import from outside themselves only what is listed. */
const CONFINED = {
  'src/platform': ['src/sdk'],
  'src/console': ['src/sdk', 'schema/types'],
  channels: ['src/sdk'],
  integrations: [],
  migrations: [],
};

/** The wiring lists the channels, a surface takes their settings, and the web chat speaks its widget's protocol. */
const KNOW_CHANNELS = ['src/app', 'src/surfaces', 'schema', 'src/features/web-chat'];
/** Packages that do I/O. A worker thread only computes. */
const IO = /^(node:(?!worker_threads)|pg$|redis$|openai|undici|fastify|@mikro-orm)/;

const IMPORT = /^(?:import|(?:import|export|\}).* from) '([^']+)';$|import\('([^']+)'\)/gm;

const within = (path, folder) =>
  path === folder || path.startsWith(`${folder}/`) || path.startsWith(`${folder}.`);
const layerOf = (path) => LAYERS.findIndex((folders) => folders.some((folder) => within(path, folder)));
const featureOf = (path) => /^src\/features\/([^/]+)\//.exec(path)?.[1];

/** `files` maps each path to its source. Gives a sentence for each breach. */
export function breaches(files) {
  const found = [];
  const folders = new Map();
  for (const [file, source] of Object.entries(files)) {
    if (layerOf(file) < 0 && !Object.keys(CONFINED).some((folder) => within(file, folder)))
      found.push(`${file} is in no layer`);
    if (
      /^(src\/surfaces|schema)\//.test(file) &&
      /\b(database|em)\.(query|em|find\w*|transaction)\b/.test(source)
    )
      found.push(`${file} queries the database, but a surface only translates`);

    for (const [, name, lazyName] of source.matchAll(IMPORT)) {
      const specifier = name ?? lazyName;
      const target = specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : null;
      const fault = target
        ? faultOf(file, target)
        : within(file, 'src/engine') && IO.test(specifier) && 'the engine does no I/O';
      if (fault) found.push(`${file} imports ${specifier}, but ${fault}`);
      const [from, to] = target ? partingFolders(file, target) : [];
      if (from) folders.set(from, (folders.get(from) ?? new Set()).add(to));
    }
  }
  return [
    ...found,
    ...cycles(folders).map((cycle) => `These folders import each other: ${cycle.join(' -> ')}`),
  ];
}

function faultOf(file, target) {
  const home = Object.keys(CONFINED).find((folder) => within(file, folder));
  if (home) {
    const allowed = [home, ...CONFINED[home]];
    return (
      !allowed.some((folder) => within(target, folder)) && `${home} may import only ${allowed.join(', ')}`
    );
  }
  if (within(target, 'channels'))
    return (
      !KNOW_CHANNELS.some((folder) => within(file, folder)) && 'it must not know which channels there are'
    );
  if (layerOf(target) < layerOf(file)) return 'that is in a layer above it';
  const feature = featureOf(target);
  const isNeighbour = feature && feature !== featureOf(file) && layerOf(target) === layerOf(file);
  return (
    isNeighbour && target !== `src/features/${feature}/index.js` && 'a feature is used through its index.ts'
  );
}

/** The two sibling folders in which the paths part ways. Empty if either is a file right where they do. */
function partingFolders(file, target) {
  const [from, to] = [file.split('/'), target.split('/')];
  // The top-level folders each belong to a layer of `src`, which the layers' order already covers.
  const depth = from.findIndex((part, index) => part !== to[index]) + 1;
  return depth > 1 && depth < from.length && depth < to.length
    ? [from, to].map((parts) => parts.slice(0, depth).join('/'))
    : [];
}

function cycles(graph) {
  const found = [];
  const done = new Set();
  const visit = (folder, path) => {
    if (path.includes(folder)) found.push([...path.slice(path.indexOf(folder)), folder]);
    else if (!done.has(folder)) {
      for (const next of graph.get(folder) ?? []) visit(next, [...path, folder]);
      done.add(folder);
    }
  };
  for (const folder of graph.keys()) visit(folder, []);
  return found;
}
