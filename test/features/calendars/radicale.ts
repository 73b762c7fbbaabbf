import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { eventually } from '../../support/gateway.js';
import { findProgram } from '../../support/machine.js';
import { freePort, scratchFolder } from '../../support/storage.js';

const RADICALE = findProgram('radicale');
export const skipsCaldav = !RADICALE && !process.env.CI;

/** A CalDAV server for one test. Its user ana, with the password contraseña, has the calendars Clínica and Casa. */
export async function startRadicale() {
  const [folder, port] = [scratchFolder(), await freePort()];
  writeFileSync(join(folder, 'users'), 'ana:contraseña');
  const flags = `--config= --hosts=127.0.0.1:${port} --auth-type=htpasswd --auth-htpasswd-encryption=plain --auth-delay=0`;
  const paths = [`--auth-htpasswd-filename=${folder}/users`, `--storage-filesystem-folder=${folder}/data`];
  const radicale = spawn(RADICALE, [...flags.split(' '), ...paths], { stdio: 'ignore' });
  onTestFinished(() => radicale.kill());
  const url = `http://127.0.0.1:${port}`;
  const headers = { authorization: `Basic ${Buffer.from('ana:contraseña').toString('base64')}` };
  const dav = (method, path, body) => fetch(`${url}/ana/${path}`, { method, headers, body });
  const make = (path, name) =>
    dav(
      'MKCALENDAR',
      path,
      `<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop><displayname>${name}</displayname></prop></set></c:mkcalendar>`,
    );
  await eventually(() => make('work/', 'Clínica'));
  await make('home/', 'Casa');
  return { url, dav };
}
