import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { addResource, bookingsOf } from '../scheduling/setup.js';
import { addRecord, recordsOf, tenantWith } from './setup.js';

const world = sharedWorld({ model: false });

const NAMES = {
  es: [
    ['Me llamo María José Núñez', 'María José Núñez'],
    ['¡Hola! Soy Ana Pérez.', 'Ana Pérez'],
    ['Sí, a nombre de Íñigo de la Peña, por favor', 'Íñigo de la Peña'],
    ['mi nombre es: Luis', 'Luis'],
    ['My name is Ann', 'Ann'],
    ['Soyla Parada', 'Soyla Parada'],
    ['Pérez, J. Ana', 'Pérez, J. Ana'],
  ],
  en: [
    ['My name is Ann O’Neil', 'Ann O’Neil'],
    ['Hi, I’m Jean-Luc Picard!', 'Jean-Luc Picard'],
    ["it's for Bo Lee, thanks", 'Bo Lee'],
    ['My name is Im Yoona', 'Im Yoona'],
    ['Hilda Ford', 'Hilda Ford'],
  ],
};

test.each(['es', 'en'])('the clinic in %s books under the name alone', async (language) => {
  const { admin, say } = await tenantWith(world, 'clinica', language);
  await addResource(admin, { noticeMinutes: 60 });
  const [book] = (await say('/start')).buttons;
  const [slot] = (await say(book)).buttons;
  const [confirm, , rename] = (await say(slot, 'Bea Gil')).buttons;

  for (const [typed, name] of NAMES[language])
    expect((await say(rename, typed)).response.split(/ (?:nombre de|for) /)[1], typed).toBe(`${name}?`);
  await say(confirm);
  expect(await bookingsOf(admin, 'name')).toEqual([{ name: NAMES[language].at(-1)[1] }]);
});

test('the clinic takes neither "me llamo" alone nor a second press of a button for a name', async () => {
  const { admin, say } = await tenantWith(world, 'clinica');
  await addResource(admin, { noticeMinutes: 60 });
  const [slot] = (await say('quiero una cita')).buttons;
  expect((await say(slot, 'Me llamo')).response).toMatch(/no te entendí.*nombre de quién/s);
  expect((await say('Ana', 'Cambiar el nombre', 'Cambiar el nombre')).response).toContain('nombre de quién');
  expect((await say('Otro horario')).response).toContain('horarios están libres');
});

test('tienda files a customer under the name alone, and not under the label of an old button', async () => {
  const { admin, say } = await tenantWith(world, 'tienda', 'en');
  await addRecord(admin, 'products', { name: 'Mug' });
  expect((await say('Place an order', '1 mug', "I'll pick it up", "I'll pick it up")).response).toContain(
    'What name',
  );
  await say('My name is Ann Lee.', 'Confirm');
  expect(await recordsOf(admin, 'customers')).toMatchObject([{ name: 'Ann Lee' }]);
});
